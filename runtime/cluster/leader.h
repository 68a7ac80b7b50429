#pragma once

#include <mutex>
#include <optional>

#include "runtime/cluster/layout.h"
#include "runtime/cluster/rank.h"
#include "runtime/launch/cluster.h"

namespace dsxc::cluster {

class Leader final : public Rank, public launch::Cluster {
 public:
  // `refusal` says why the ranks cannot work together, if that is known already.
  Leader(exchange::Network& network, const base::JobOptions& options, std::string refusal);

  void meet(launch::Workshop& workshop, base::Environment& environment,
            launch::StopRequests& requests) override;
  launch::Blueprint lay_out(const base::Environment& environment) override;
  exec::Peers* start_ranks() override;
  void await_ranks() override;
  void note(launch::Milestone reached) override;
  void add_up_figures() override;
  void describe_ranks(launch::Outcome& outcome) override;
  void end(int status) override;

  void deliver() override;

 private:
  bool intercept(const exchange::Message& message) override;
  void beat() override;
  void lose(const std::string& reason) override;

  void fail(Failure failure);
  bool has_mail_from_all(exchange::Topic topic);
  void write_notices();

  launch::Workshop* workshop_ = nullptr;
  base::Log* log_ = nullptr;
  std::optional<Layout> layout_;
  std::vector<exchange::Mailbox*> notices_ = mail_.boxes(exchange::kNotice);
  std::atomic<bool> has_failure_ = false;

  std::mutex mutex_;  // for the rest
  launch::StopRequests* requests_ = nullptr;
  launch::Milestone milestone_ = launch::Milestone::started;
  Failure failure_{};
  int beats_since_failure_ = 0;
  std::vector<Figures> figures_;
  std::vector<Place> places_;
  bool has_added_up_ = false;
};

}  // namespace dsxc::cluster
