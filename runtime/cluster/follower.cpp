#include "runtime/cluster/follower.h"

#include <csignal>
#include <cstring>
#include <optional>

#include "runtime/base/errors.h"
#include "runtime/base/time_zone.h"
#include "runtime/cluster/layout.h"
#include "runtime/cluster/rank.h"
#include "runtime/launch/process.h"
#include "runtime/launch/routine_guard.h"

namespace dsxc::cluster {
namespace {

using namespace exchange;

std::atomic<int> stop_signal = 0;

void listen_for_stop() {
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    if (signal(number, [](int received) { stop_signal = received; }) == SIG_IGN) signal(number, SIG_IGN);
  }
}

class Follower final : public Rank {
 public:
  Follower(Network& network, const JobSpec& job, const CompiledJob& code, const base::JobOptions& options)
      : Rank(network, options),
        workshop_(job, code.pipelines, code.extras),
        log_(job.name, options.logs_json) {
    log_.mute();
    start_watch();
  }

  int run() {
    try {
      run_share();
    } catch (const UsageError& error) {
      report({kExitUsage, error.what()});
    } catch (const std::bad_alloc&) {
      report({kExitFailed, "out of memory"});
    } catch (const std::exception& error) {
      report({kExitFailed, error.what()});
    }
    is_over_ = true;
    wait_until([this] { return !verdicts_.empty(); }, has_prepared_);
    const auto verdict = verdicts_.take<Verdict>();
    share_.may_have_committed = verdict.may_have_committed;
    if (verdict.has_committed) graph_->commit();
    graph_.reset();
    leave(verdict.status);
    return verdict.status;
  }

  void deliver() override {
    mail_.deliver();
    if (is_over_) return;
    if (!verdicts_.empty()) throw JobError("the job has ended");
    if (stop_signal != 0) throw JobError(std::string("stopped by SIG") + sigabbrev_np(stop_signal));
  }

 private:
  void run_share() {
    base::Environment& environment = environment_.emplace(workshop_.job, options_, log_);
    if (workshop_.job.reads_clock) base::expect_loadable_time_zone();
    if (workshop_.job.calls_routines)
      launch::guard_routines([this](const std::string& problem) { lose(problem); });
    mail_.send(kLeader, kHello, introduce(environment));
    Mailbox& terms = mail_.box(kTerms, kLeader);
    wait_until([&] { return !terms.empty(); });
    share_.terms = terms.take<Terms>();
    for (const auto& [name, value] : share_.terms.macros) environment.parameters.define(name, value);
    workshop_.read_parameters(environment);

    launch::Graph& graph = graph_.emplace(
        layout_.emplace(workshop_, share_, environment.nodes).take_blueprint(), options_, environment);
    graph.start();
    graph.run(this);
    graph.prepare();
    beat();
    mail_.send({kLeader, kPrepared, allocate_buffer(0)});
    has_prepared_ = true;
  }

  void report(const Failure& failure) {
    beat();
    mail_.send(kLeader, kFailure, Failure{failure.status, log_.without_secrets(failure.text)});
  }

  bool intercept(const Message& message) override { return message.topic == kPulse; }

  void beat() override {
    // Older figures must not overtake the last.
    const std::scoped_lock lock(beat_mutex_);
    mail_.send(kLeader, kPulse, figures_of(workshop_));
  }

  // Rank 0 may not hear of it, so this one writes to the log itself.
  void lose(const std::string& reason) override {
    io::HiddenFile::abandon_all();
    base::Log(workshop_.job.name, options_.logs_json)
        .write(Level::fatal, log_.without_secrets(reason) + " (" + name_of(mail_.rank()) + ')');
    network_.abort(kExitFailed);
  }

  launch::Workshop workshop_;
  base::Log log_;
  Mailbox& verdicts_ = mail_.box(kVerdict, kLeader);
  std::mutex beat_mutex_;
  std::optional<base::Environment> environment_;
  std::optional<Layout> layout_;
  std::optional<launch::Graph> graph_;
  bool has_prepared_ = false;
  bool is_over_ = false;
};

}  // namespace

int follow(Network& network, const JobSpec& job, const CompiledJob& code, const base::JobOptions& options) {
  launch::prepare_process();
  listen_for_stop();
  return Follower(network, job, code, options).run();
}

}  // namespace dsxc::cluster
