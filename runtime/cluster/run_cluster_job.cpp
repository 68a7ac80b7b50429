#include "runtime/cluster/run_cluster_job.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "runtime/base/errors.h"
#include "runtime/base/machine.h"
#include "runtime/cluster/follower.h"
#include "runtime/cluster/launcher.h"
#include "runtime/cluster/leader.h"
#include "runtime/cluster/receipts.h"
#include "runtime/launch/command_line.h"
#include "runtime/launch/process.h"
#include "runtime/launch/run_job.h"

namespace dsxc::cluster {
namespace {

using exchange::kLeader;
using exchange::Network;

// Ranks on one host share it, unless the launcher has given each its own cores.
void set_defaults(base::JobOptions& options, const Network& network) {
  const int cores = base::available_cores();
  const int neighbours = network.ranks_on_host();
  const auto whole_host = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  if (options.threads == 0) options.threads = std::clamp(whole_host / neighbours, 1, cores);
  if (options.memory == 0) options.memory = base::available_memory() / 2 / neighbours;
  if (options.nodes == 0 && std::getenv("SLURM_JOB_ID")) options.nodes = network.size();
}

// What all ranks know of each other before they trust each other's messages.
struct Roll {
  std::vector<std::string> executables;
  std::vector<std::string> early_statuses;  // empty for a rank that wants to run

  std::string refusal(const Network& network) const {
    if (network.size() > base::kMaxNodes)
      return fmt::format("a job runs on at most {} ranks", base::kMaxNodes);
    for (int rank = 0; rank < network.size(); ++rank) {
      const char* fault = executables[rank] != executables[kLeader] ? "runs another executable"
                          : !early_statuses[rank].empty()           ? "has other options"
                                                                    : nullptr;
      if (fault)
        return fmt::format("rank {} on {} {} than rank 0, so the job does not start", rank,
                           network.host(rank), fault);
    }
    return "";
  }
};

int run_rank(const JobSpec& job, const CompiledJob& code, base::JobOptions options,
             std::optional<int> early_status) {
  base::Log log(job.name, options.logs_json);
  const int seconds = options.cluster.timeout_seconds;
  const auto deadline = [&](const char* deed, int status) {
    return Timer(std::chrono::seconds(seconds), [=, &log] {
      log.write(Level::fatal, fmt::format("the ranks have not all {} within {} s", deed, seconds));
      _exit(status);
    });
  };
  std::optional<Network> network;
  Roll roll;
  const int status = launch::status_of(log, [&] {
    const Timer timer = deadline("started", kExitFailed);
    const launch::SignalsHeld inherited_by_the_threads_of_mpi;
    roll.executables = network.emplace().gather(hash_of_own_executable());
    roll.early_statuses = network->gather(early_status ? std::to_string(*early_status) : "");
  });
  if (status != 0) return status;

  const std::string& of_leader = roll.early_statuses[kLeader];
  const std::string refusal = roll.refusal(*network);
  const bool is_leader = network->rank() == kLeader;
  if (!of_leader.empty() || (!refusal.empty() && !is_leader)) {
    const int end = of_leader.empty() ? kExitFailed : std::stoi(of_leader);
    const Timer timer = deadline("ended", end);
    launch::status_of(log, [&] { network->close(); });
    return end;
  }
  set_defaults(options, *network);
  if (!is_leader) return follow(*network, job, code, options);
  Leader leader(*network, options, refusal);
  return launch::run_job(job, code.pipelines, options, code.extras, &leader);
}

}  // namespace

int run_cluster_job(const CompiledJob& code, int argc, char** argv) {
  const JobSpec job = deserialize_job({code.plan, code.plan_size});
  const bool speaks = Network::is_first_process();
  if (!speaks) {
    for (std::ostream* stream : {&std::cout, &std::cerr}) stream->setstate(std::ios::failbit);
  }
  base::JobOptions options;
  std::optional<int> status = launch::parse_job_options(job, argc, argv, options);
  for (std::ostream* stream : {&std::cout, &std::cerr}) stream->clear();
  if (!status && options.describes) status = speaks ? launch::run_job(job, code.pipelines, options) : 0;

  if (Network::is_offered()) {
    base::Log log(job.name, options.logs_json);
    if (!speaks) log.mute();
    if (!status && launch::status_of(log, [&] { expect_rereadable_settings(options); }) != 0)
      status = kExitUsage;
    return run_rank(job, code, std::move(options), status);
  }
  if (status) return *status;
  if (!options.cluster.launcher.empty() && !options.cluster.is_launched)
    return run_through_launcher(job, options, std::span(argv, argc).subspan(1));
  if (const int count = Network::count_strangers(); count > 1) {
    base::Log(job.name, options.logs_json)
        .write(Level::fatal,
               fmt::format(
                   "each of the {} processes would run the whole job, since their launcher does not speak "
                   "MPICH's PMI; use MPICH's mpiexec, or srun --mpi=pmi2",
                   count));
    return kExitFailed;
  }
  const int end = launch::run_job(job, code.pipelines, options, code.extras);
  send_receipt_of_end(options, end);
  return end;
}

}  // namespace dsxc::cluster
