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
#include "runtime/cluster/receipts.h"
#include "runtime/io/target_file.h"
#include "runtime/io/text_source.h"
#include "runtime/launch/process.h"
#include "runtime/launch/reports.h"

namespace dsxc::cluster {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHosts = "{hosts}";

// Settling the parameters puts some into the environment, which the launcher would send to every host.
void look_at_environment(const JobSpec& job, const base::JobOptions& options,
                         const std::function<void(const base::Environment&)>& look) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry; ++entry) variables.emplace_back(*entry);
  const auto restore = [&] {
    clearenv();
    for (const std::string& variable : variables) {
      const std::size_t equals = variable.find('=');
      setenv(variable.substr(0, equals).c_str(), variable.substr(equals + 1).c_str(), 0);
    }
  };
  base::Log log(job.name, false);
  log.mute();
  try {
    look(base::Environment(job, options, log));
  } catch (...) {
    restore();
    throw;
  }
  restore();
}

// A launcher takes all of its standard input, whether or not a rank wants it.
bool may_read_standard_input(const JobSpec& job, const base::JobOptions& options) {
  bool reads = false;
  try {
    look_at_environment(job, options, [&](const base::Environment& environment) {
      for (const OperatorSpec& op : job.operators) {
        if (const auto* read = std::get_if<ReadTextSpec>(&op.work))
          reads |= std::ranges::any_of(environment.paths(op.stage, read->paths), io::is_standard_input);
      }
    });
  } catch (const std::runtime_error&) {
    return true;  // the ranks' hosts may have a file that this one lacks
  }
  return reads;
}

// A launcher hands them to ssh, so one must not pass for an option or a command.
std::string list_hosts(const base::Environment& environment) {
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
    if (const std::size_t at = word.find(kHosts); at != std::string::npos) {
      look_at_environment(job, options, [&](const base::Environment& environment) {
        word.replace(at, kHosts.size(), list_hosts(environment));
      });
    }
    words.push_back(word);
  }
  if (words.empty() || std::ranges::count(options.cluster.launcher, '"') % 2 != 0)
    throw UsageError("--launcher must be a command, with its double quotes in pairs");
  return words;
}

std::string describe_end(const std::string& launcher, int end) {
  if (WIFSIGNALED(end)) return fmt::format("{} was ended by signal {}", launcher, WTERMSIG(end));
  if (WEXITSTATUS(end) == 0)
    return launcher +
           " ended with no word from the job; it must wait for that, and pass its standard error on";
  return fmt::format("{} ended with status {}, so a rank has died or could not start", launcher,
                     WEXITSTATUS(end));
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

void expect_rereadable_settings(const base::JobOptions& options) {
  std::vector<std::string> paths = options.parameter_files;
  paths.insert(paths.end(), options.connection_files.begin(), options.connection_files.end());
  for (const std::string& text : options.secret_files)
    paths.push_back(base::split_assignment(text, "--secret-file").second);
  if (!options.project.empty()) paths.push_back(options.project);
  for (const std::string& path : paths) {
    if (std::error_code error;
        io::is_standard_input(path) || io::inherited_descriptor(path) || fs::is_other(path, error))
      throw UsageError("every rank reads " + path + ", so it must be a regular file");
  }
}

int run_through_launcher(const JobSpec& job, const base::JobOptions& options, std::span<char*> arguments) {
  base::Log log(job.name, options.logs_json);
  Receipts receipts;
  const int status = launch::status_of(log, [&] {
    expect_rereadable_settings(options);
    std::vector<std::string> words = launcher_words(job, options);
    words.push_back(fs::read_symlink("/proc/self/exe"));
    words.insert(words.end(), arguments.begin(), arguments.end());
    words.emplace_back("--launched");
    const io::File nothing = io::File::open_to_read("/dev/null");
    const int input = may_read_standard_input(job, options) ? STDIN_FILENO : nothing.descriptor();
    ReceiptReader reader;
    const int end = launch::run_and_wait(words, input, reader.descriptor());
    receipts = reader.finish();
    if (!receipts.status)
      throw JobError(describe_end(words.front(), end) +
                     (receipts.has_committed ? "; the targets are written" : ""));
  });
  if (receipts.status) return *receipts.status;
  if (!options.stats.empty()) launch::status_of(log, [&] { write_failed_stats(job, options.stats); });
  return status;
}

}  // namespace dsxc::cluster
