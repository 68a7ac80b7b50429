#include "runtime/launch/run_job.h"

#include <unistd.h>

#include <chrono>

#include "runtime/base/errors.h"
#include "runtime/base/time_zone.h"
#include "runtime/io/target_file.h"
#include "runtime/launch/cluster.h"
#include "runtime/launch/process.h"
#include "runtime/launch/progress.h"
#include "runtime/launch/reports.h"
#include "runtime/launch/routine_guard.h"
#include "runtime/launch/stop_request.h"
#include "runtime/launch/surroundings.h"

namespace dsxc::launch {
namespace {

// One run, from its options to its exit status.
class Run {
 public:
  Run(const JobSpec& job, const PipelineFunction* pipelines, const base::JobOptions& options,
      const JobExtras& extras, Cluster* cluster)
      : job_(job),
        extras_(extras),
        options_(options),
        log_(job.name, options.logs_json),
        workshop_(job, pipelines, extras),
        cluster_(cluster) {}

  int describe() {
    return attempt([&] { print_description(job_, base::Environment(job_, options_, log_)); });
  }

  int run() {
    // Opened first: a failure to write it must not come after the targets have been replaced.
    if (!options_.stats.empty() &&
        attempt([&] {
          stats_ = &stats_target_.add<io::TargetFile>(options_.stats, WriteMode::overwrite).file();
        }) != 0)
      return end(kExitFailed);
    StopRequests requests([this](const std::string& reason) { stop(reason); });
    if (job_.calls_routines) guard_routines([this](const std::string& problem) { stop(problem); });
    const int status = attempt([&] { execute(requests); });
    requests.refuse();
    if (status != 0) log_.write_failure_notes();
    const Outcome result = outcome(status);
    log_end(result);
    return end(std::max(status, write_stats(result)));
  }

 private:
  int attempt(const std::function<void()>& step) { return status_of(log_, step); }

  int end(int status) {
    if (cluster_) cluster_->end(status);
    return status;
  }

  void note(Milestone reached) {
    milestone_ = reached;
    if (cluster_) cluster_->note(reached);
  }

  void execute(StopRequests& requests) {
    base::Environment environment(job_, options_, log_);
    if (cluster_) {
      cluster_->meet(workshop_, environment, requests);
    } else if (!options_.cluster.launcher.empty() && !options_.cluster.is_launched) {
      log_.write(Level::notice, "--launcher is not used, since the job was not built with --cluster");
    }
    if (environment.dumps_score) log_.write(Level::output, describe_score(job_, environment));
    if (job_.reads_clock) base::expect_loadable_time_zone();
    nodes_ = environment.default_nodes;
    threads_ = environment.threads;
    workshop_.read_parameters(environment);

    run_with_surroundings({job_, options_, environment, workshop_.shared.link_rows}, extras_, [&] {
      try {
        move_rows(environment, requests);
      } catch (...) {
        if (milestone_ == Milestone::started) note(Milestone::failed);
        throw;
      }
    });
  }

  void move_rows(const base::Environment& environment, StopRequests& requests) {
    Graph graph(cluster_ ? cluster_->lay_out(environment) : workshop_.as_designed(), options_, environment);
    // Rank 0 knows only its own rows.
    const Progress progress(job_, workshop_.shared.link_rows, log_,
                            !options_.is_quiet && !options_.logs_json && !cluster_);
    graph.start();
    graph.run(cluster_ ? cluster_->start_ranks() : nullptr);
    if (cluster_) {
      cluster_->await_ranks();
      cluster_->add_up_figures();
    }
    graph.prepare();
    requests.hold();
    note(Milestone::committing);
    graph.commit();
    note(Milestone::committed);
    if (job_.after.is_set()) requests.resume();
  }

  [[noreturn]] void stop(const std::string& reason) {
    const Outcome result = outcome(kExitFailed);
    write_stats(result);
    io::HiddenFile::abandon_all();
    log_.write(Level::fatal, reason + (milestone_ == Milestone::committed ? "; the targets are written"
                                                                          : "; no target file was changed"));
    log_.write_failure_notes();
    log_end(result);
    _exit(end(kExitFailed));
  }

  Outcome outcome(int status) const {
    if (cluster_) cluster_->add_up_figures();
    const auto& link_rows = workshop_.shared.link_rows;
    Outcome result{
        .status = status != 0           ? "failed"
                  : log_.warnings() > 0 ? "warnings"
                                        : "ok",
        .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(),
        .nodes = nodes_,
        .threads = threads_,
        .shows_profile = options_.profiles,
        .usage = workshop_.usage,
        .link_rows = {link_rows.begin(), link_rows.end()},
        .user_status = log_.user_status()};
    if (cluster_) cluster_->describe_ranks(result);
    return result;
  }

  void log_end(const Outcome& result) {
    if (options_.logs_json) return log_.write(Level::output, "finished", stats_json(job_, result));
    if (options_.profiles) log_.write(Level::output, profile_table(job_, result));
    if (!options_.is_quiet && result.status != "failed")
      log_.write(Level::output, summary_table(job_, result));
  }

  int write_stats(const Outcome& result) {
    if (!stats_) return 0;
    return attempt([&] {
      stats_->write(stats_json(job_, result));
      stats_target_.prepare();
      stats_target_.commit();
    });
  }

  const JobSpec& job_;
  const JobExtras& extras_;
  const base::JobOptions& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  base::Log log_;
  Workshop workshop_;
  Cluster* cluster_;
  io::Targets stats_target_{base::Sync::never};
  io::File* stats_ = nullptr;
  std::atomic<Milestone> milestone_ = Milestone::started;
  std::atomic<int> nodes_ = 0;
  std::atomic<int> threads_ = 0;
};

}  // namespace

int run_job(const JobSpec& job, const PipelineFunction* pipelines, const base::JobOptions& options,
            const JobExtras& extras, Cluster* cluster) {
  prepare_process();
  Run run(job, pipelines, options, extras, cluster);
  return options.describes ? run.describe() : run.run();
}

}  // namespace dsxc::launch
