#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/buffer.h"

namespace dsxc::exchange {

using Topic = int;

struct Message {
  int rank = 0;  // where it goes, or where it came from
  Topic topic = 0;
  Buffer bytes;
  std::size_t size = 0;

  std::string_view text() const { return {bytes.get(), size}; }
};

// All that a job asks of MPI. What one rank sends another arrives in order. Failures are JobErrors.
class Network {
 public:
  // Whether mpiexec or srun has started this process, and before MPI does, whether as rank 0.
  static bool is_offered();
  static bool is_first_process();
  // How many processes a launcher has started that MPICH cannot talk to.
  static int count_strangers();

  Network();
  Network(const Network&) = delete;
  ~Network();

  int rank() const { return rank_; }
  int size() const { return size_; }
  int rank_on_host() const { return rank_on_host_; }
  int ranks_on_host() const { return ranks_on_host_; }
  const std::string& host(int rank) const { return hosts_[rank]; }

  // Each rank's text, of up to 255 bytes. All call it together, before anything is sent.
  std::vector<std::string> gather(std::string_view own);

  // Any thread may call these two, and neither waits. `receive` is called by one at a time.
  void send(Message message);
  void poll(const std::function<void(Message)>& receive);

  // Waits until all ranks have called it.
  void close();
  // Asks the launcher to end every rank.
  [[noreturn]] void abort(int status);

 private:
  struct Transfers;

  void move_messages(const std::function<void(Message)>& receive);

  int rank_ = 0;
  int size_ = 0;
  int rank_on_host_ = 0;
  int ranks_on_host_ = 0;
  std::vector<std::string> hosts_;

  std::mutex outbox_mutex_;
  std::vector<Message> outbox_;
  std::atomic<bool> is_closing_ = false;
  std::mutex mpi_mutex_;
  std::unique_ptr<Transfers> transfers_;
};

}  // namespace dsxc::exchange
