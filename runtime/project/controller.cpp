#include "runtime/project/controller.h"

#include <poll.h>

#include <algorithm>
#include <csignal>
#include <set>

namespace dsxc::project {
namespace {

// A pipe that stays open in a job's background process would never wake us.
constexpr int kMomentMilliseconds = 50;

volatile std::sig_atomic_t stop_signal = 0;

void note_stop(int number) { stop_signal = number; }

void append(std::vector<std::string>& words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace

const char* StopRequested::what() const noexcept {
  return stop_signal == SIGINT   ? "stopped by SIGINT"
         : stop_signal == SIGHUP ? "stopped by SIGHUP"
                                 : "stopped by SIGTERM";
}

void listen_for_stop() {
  struct sigaction noting{};
  noting.sa_handler = note_stop;
  noting.sa_flags = SA_RESTART;
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction current{};
    if (sigaction(number, nullptr, &current) == 0 && current.sa_handler != SIG_IGN)
      sigaction(number, &noting, nullptr);
  }
  // Whoever reads the log may be gone, and the jobs must still be stopped and recorded.
  signal(SIGPIPE, SIG_IGN);
}

std::vector<std::string> options_to_pass_on(const base::JobOptions& options) {
  std::vector<std::string> words;
  for (const auto& [name, values] : {std::pair{"--map-path", &options.path_maps},
                                     {"--scratch", &options.scratch},
                                     {"--connect", &options.connections},
                                     {"--connections", &options.connection_files},
                                     {"--demote", &options.demotions}}) {
    for (const std::string& value : *values) append(words, {name, value});
  }
  for (const auto& [name, number] :
       std::initializer_list<std::pair<const char*, std::size_t>>{{"--nodes", options.nodes},
                                                                  {"--threads", options.threads},
                                                                  {"--memory", options.memory},
                                                                  {"--warn-limit", options.warning_limit}}) {
    if (number > 0) append(words, {name, std::to_string(number)});
  }
  const base::ClusterOptions& cluster = options.cluster;
  if (!cluster.launcher.empty()) append(words, {"--launcher", cluster.launcher});
  if (cluster.turn_bytes > 0) append(words, {"--turn-size", std::to_string(cluster.turn_bytes)});
  if (cluster.timeout_seconds != base::ClusterOptions::kUsualTimeout)
    append(words, {"--rank-timeout", std::to_string(cluster.timeout_seconds)});
  if (!options.project.empty()) append(words, {"--project", options.project});
  if (options.sync != base::Sync::replacing)
    append(words, {"--sync", options.sync == base::Sync::always ? "always" : "never"});
  if (options.is_strict) words.emplace_back("--strict");
  return words;
}

bool is_stop_requested() { return stop_signal != 0; }

std::shared_ptr<ChildJob> Controller::start(const Launch& launch, ChildJob::OnEnd on_end) {
  const Manifest& manifest = project.manifest(launch.instance);
  if (role_.depth >= kMaxDepth)
    throw Refusal(Fault::bad_state, "sequences are nested more than " + std::to_string(kMaxDepth) + " deep");
  wait_until([&] { return role_.max_jobs == 0 || running_.size() < role_.max_jobs; });
  Values shown;
  for (const Argument& argument : launch.arguments) {
    if (argument.is_secret) log_.hide(argument.value);
  }
  for (const Argument& argument : launch.arguments) {
    if (!argument.is_secret && !log_.has_secret(argument.value)) shown[argument.name] = argument.value;
  }
  RunRecord record(project.history(), launch.instance, role_.name, shown);
  try {
    const ChildJob::Process process = process_for(launch, manifest, record.wave());
    running_.push_back(
        std::make_shared<ChildJob>(project.history(), log_, std::move(record), launch.only_validates));
    running_.back()->start(process, std::move(on_end));
  } catch (const std::exception&) {
    std::erase_if(running_,
                  [&](const auto& job) { return job->instance().text() == launch.instance.text(); });
    project.history().end_run(launch.instance, {.status = Status::failed});
    throw;
  }
  return running_.back();
}

// Of two values for an option, the later counts.
ChildJob::Process Controller::process_for(const Launch& launch, const Manifest& manifest,
                                          std::int64_t wave) const {
  const Instance& instance = launch.instance;
  ChildJob::Process process{.words = {project.folder() / instance.job},
                            .inherits_lock = manifest.is_ours,
                            .logs_output = role_.logs_output || launch.only_validates};
  std::vector<std::string>& words = process.words;
  append(words, project.options_for_all(manifest.is_sequence));
  append(words, role_.options);
  if (manifest.is_sequence && role_.max_jobs > 0)
    append(words, {"--max-jobs", std::to_string(role_.max_jobs)});
  if (manifest.is_sequence && role_.resets) words.emplace_back("--reset");
  append(words, project.options_for(instance.job));
  append(words, launch.options);
  for (const Argument& argument : launch.arguments) {
    const bool is_secret = argument.is_secret || log_.has_secret(argument.value);
    const std::string variable = "DSXC_SECRET_" + std::to_string(process.variables.size());
    append(words, {is_secret ? "--secret-env" : "--param",
                   argument.name + '=' + (is_secret ? variable : argument.value)});
    if (is_secret) process.variables.push_back(variable + '=' + argument.value);
    if (!manifest.is_ours && argument.name.starts_with('$'))
      process.variables.push_back(argument.name.substr(1) + '=' + argument.value);
  }
  if (launch.only_validates) words.emplace_back("--describe");
  if (!manifest.is_ours) return process;
  append(words,
         {"--log-format", "json", "--param", "DSJobController=" + role_.name, "--param",
          "DSJobInvocationId=" + instance.invocation, "--param", "DSJobWaveNo=" + std::to_string(wave)});
  if (manifest.is_sequence)
    append(words, {"--state", project.state_folder(), "--depth", std::to_string(role_.depth + 1)});
  return process;
}

void Controller::prepare(const Instance& instance) {
  History& history = project.history();
  if (needs_reset(history.last_run(instance).status) && !history.is_restartable(instance)) reset(instance);
}

std::vector<std::string> Controller::missing_jobs(const std::vector<std::string>& called) {
  std::vector<std::string> missing;
  std::set<std::string> seen;
  for (std::vector<std::string> open = called; !open.empty();) {
    const std::string job = std::move(open.back());
    open.pop_back();
    if (!seen.insert(job).second) continue;
    project.has_job(job) ? append(open, project.manifest(job).called_jobs) : missing.push_back(job);
  }
  std::ranges::sort(missing);
  return missing;
}

void Controller::serve_jobs(int most_milliseconds) {
  std::vector<pollfd> ends;
  timespec wait{0, 1'000'000L * std::min(most_milliseconds, kMomentMilliseconds)};
  for (const auto& job : running_) {
    ends.push_back({job->descriptor(), POLLIN, 0});
    // Once its messages have ended, a job is about to, and nothing would wake us for that.
    if (job->descriptor() < 0) wait.tv_nsec = std::min(wait.tv_nsec, 500'000L);
  }
  ppoll(ends.data(), ends.size(), &wait, nullptr);
  for (const auto& job : running_) job->serve();
  std::erase_if(running_, [](const auto& job) { return !job->is_running(); });
}

void Controller::serve(int most_milliseconds) {
  if (!is_stop_requested()) serve_jobs(most_milliseconds);
  if (is_stop_requested()) throw StopRequested();
}

void Controller::wait_until(const std::function<bool()>& is_done) {
  serve();
  while (!is_done()) serve(kMomentMilliseconds);
}

void Controller::sleep(double seconds) {
  const auto start = ChildJob::Clock::now();
  const auto left = [&] {
    return seconds - std::chrono::duration<double>(ChildJob::Clock::now() - start).count();
  };
  while (left() > 0) serve(static_cast<int>(std::min(left(), 1.0) * 1000) + 1);
}

void Controller::stop_all() {
  for (const auto& job : running_) job->stop();
}

void Controller::wait_for_all() {
  while (!running_.empty()) {
    if (is_stop_requested()) stop_all();
    serve_jobs(kMomentMilliseconds);
  }
}

}  // namespace dsxc::project
