#include "runtime/cluster/launcher.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "runtime/base/errors.h"
#include "runtime/cluster/hosts.h"
#include "runtime/io/target_file.h"
#include "runtime/launch/process.h"
#include "runtime/launch/reports.h"

namespace dsxc::cluster {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHosts = "{hosts}";

// A launcher hands them to ssh, so one must not pass for an option or a command.
std::string list_hosts(const JobSpec& job, const base::JobOptions& options) {
  base::Log log(job.name, false);
  log.mute();
  const base::Environment environment(job, options, log);
  const HostNames hosts = environment.config ? hosts_of(*environment.config) : HostNames();
  if (hosts.empty()) throw UsageError("--launcher has {hosts}, but no APT_CONFIG_FILE gives a fastname");
  for (const std::string& host : hosts) {
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '.' || c == '-' || c == '_'; };
    if (host.starts_with('-') || !std::ranges::all_of(host, is_plain))
      throw JobError(environment.config->path + ": the fastname " + quote_value(host) + " is no host name");
  }
  return fmt::format("{}", fmt::join(hosts, ","));
}

std::vector<std::string> launcher_words(const JobSpec& job, const base::JobOptions& options) {
  std::istringstream text(options.cluster.launcher);
  std::vector<std::string> words;
  for (std::string word; text >> std::quoted(word);) {
    if (const std::size_t at = word.find(kHosts); at != std::string::npos)
      word.replace(at, kHosts.size(), list_hosts(job, options));
    words.push_back(word);
  }
  if (words.empty() || std::ranges::count(options.cluster.launcher, '"') % 2 != 0)
    throw UsageError("--launcher must be a command, with its double quotes in pairs");
  return words;
}

fs::file_time_type time_of(const std::string& path) {
  std::error_code is_missing;
  return fs::last_write_time(path, is_missing);
}

void write_failed_stats(const JobSpec& job, const std::string& path) {
  io::Targets targets(base::Sync::never);
  targets.add<io::TargetFile>(path, WriteMode::overwrite)
      .file()
      .write(launch::stats_json(
          job, {.status = "failed", .link_rows = std::vector<std::uint64_t>(job.links.size())}));
  targets.prepare();
  targets.commit();
}

}  // namespace

int run_through_launcher(const JobSpec& job, const base::JobOptions& options, std::span<char*> arguments) {
  base::Log log(job.name, options.logs_json);
  const fs::file_time_type stats_time = time_of(options.stats);
  int own_status = 0;
  const int status = launch::status_of(log, [&] {
    std::vector<std::string> words = launcher_words(job, options);
    words.push_back(fs::read_symlink("/proc/self/exe"));
    words.insert(words.end(), arguments.begin(), arguments.end());
    words.emplace_back("--launched");
    const int end = launch::run_and_wait(words);
    if (WIFSIGNALED(end))
      throw JobError(fmt::format("{} was ended by signal {}", words.front(), WTERMSIG(end)));
    own_status = WEXITSTATUS(end);
    if (own_status > kExitUsage)
      throw JobError(fmt::format("{} ended with status {}, so a rank has died or could not start",
                                 words.front(), own_status));
  });
  // Rank 0 may not have lived to write them.
  if ((status != 0 || own_status == kExitFailed) && !options.stats.empty() &&
      !io::place_of(options.stats).empty() && time_of(options.stats) == stats_time)
    launch::status_of(log, [&] { write_failed_stats(job, options.stats); });
  return status != 0 ? status : own_status;
}

}  // namespace dsxc::cluster
