#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "runtime/cluster/agreement.h"
#include "runtime/cluster/hosts.h"
#include "runtime/cluster/share.h"
#include "runtime/cluster/timer.h"
#include "runtime/exchange/stalls.h"
#include "runtime/launch/reports.h"

// The others say hello to rank 0, and get its terms. They run their share, and say that they have prepared it
// or have failed. Rank 0 then commits or not, and gives its verdict. All the while each has a pulse.
namespace dsxc::cluster {

struct Hello {
  Fingerprints fingerprints;
  OwnHost host;
};

struct Figures {
  struct OfOperator {
    std::uint64_t busy_nanoseconds;
    std::uint64_t serial_nanoseconds;
    std::uint64_t rows;
    std::uint64_t peak_bytes;
    std::uint64_t spilled_bytes;
  };

  launch::RankFigures rank;
  std::vector<OfOperator> operators;
};

struct Failure {
  int status;
  std::string text;
};

struct Verdict {
  int status;
  bool may_have_committed;
  bool has_committed;
};

// What rank 0 and the others do alike.
class Rank : public exec::Peers {
 public:
  Rank(exchange::Network& network, const base::JobOptions& options);

  void poll() final;
  void note_idle(const std::function<bool()>& widen) final { stalls_.note_idle(widen); }

 protected:
  static constexpr int kBeatsInSecond = 4;

  // These three are called on any thread, from `start_watch` until `leave`. The first gives whether it has
  // dealt with the message.
  virtual bool intercept(const exchange::Message& message) = 0;
  virtual void beat() = 0;
  virtual void lose(const std::string& reason) = 0;

  void start_watch();
  Hello introduce(base::Environment& environment);
  // Serves the other ranks meanwhile.
  void wait_until(const std::function<bool()>& holds, bool is_running = false);
  Figures figures_of(const launch::Workshop& workshop) const;
  // "rank 2 on etl3"
  std::string name_of(int rank) const;
  // With all the others, or after a loss by having the launcher end them.
  void leave(int status);

  exchange::Network& network_;
  const base::JobOptions& options_;
  exchange::Mail mail_;
  Share share_;

 private:
  void receive(exchange::Message message);
  void watch();
  void note_loss(const std::string& reason);

  exchange::Stalls stalls_;
  std::atomic<int> threads_ = 0;
  std::vector<std::atomic<int>> silent_beats_;  // of each rank
  std::atomic<bool> has_lost_one_ = false;
  std::optional<Timer> mover_;
  std::optional<Timer> watcher_;
};

}  // namespace dsxc::cluster
