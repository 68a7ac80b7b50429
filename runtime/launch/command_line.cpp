#include "runtime/launch/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <climits>
#include <cmath>

#include "runtime/abi/warning_codes.h"
#include "runtime/base/errors.h"
#include "runtime/launch/reports.h"

namespace dsxc::launch {
namespace {

// Gives 0 for what is no size.
double bytes_in(const std::string& size) {
  constexpr std::string_view kUnits = "bkmgt";
  double number = 0;
  const char* end = std::from_chars(size.data(), size.data() + size.size(), number).ptr;
  const std::string unit = CLI::detail::to_lower(*end != '\0' ? end : "b");
  const std::size_t power = kUnits.find(unit.front());
  const bool is_known = power != std::string_view::npos &&
                        (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  return is_known ? std::ldexp(number, 10 * static_cast<int>(power)) : 0;
}

std::string as_turn_bytes(const std::string& size) {
  const double bytes = bytes_in(size);
  if (!(bytes >= base::kLeastTurn && bytes <= base::kMostTurn))
    throw CLI::ValidationError("give from 64 bytes to 1G, such as 4M");
  return std::to_string(static_cast<std::size_t>(bytes));
}

std::string as_memory_bytes(const std::string& size) {
  const double bytes = bytes_in(size);
  if (!(bytes >= base::kLeastMemory))
    throw CLI::ValidationError("give at least 64K, with its unit, such as 256M or 1.5G");
  return std::to_string(static_cast<std::size_t>(std::min(bytes, 0x1p60)));
}

void repeatable(CLI::App& app, const char* name, std::vector<std::string>& values, const char* form,
                const char* help) {
  app.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
}

// Every job takes them, so that one setting serves a project in which only some are built for a cluster.
void add_cluster_options(CLI::App& app, base::ClusterOptions& options) {
  constexpr int kMostTimeout = 86'400;
  const auto add = [](CLI::Option* option) {
    return option->group("Jobs built with --cluster")->take_last();
  };
  add(app.add_option("--launcher", options.launcher, "What starts a job's ranks, such as 'srun -n 8'"))
      ->type_name("COMMAND");
  add(app.add_option("--rank-timeout", options.timeout_seconds,
                     "Fail when a rank has been silent for so long (default: 30)"))
      ->type_name("SECONDS")
      ->check(CLI::Range(1, kMostTimeout).description(""));
  add(app.add_option(
          "--turn-size", options.turn_bytes,
          "How much of a stream a rank takes at a time; never changes results (default: 1M to 16M)"))
      ->type_name("SIZE")
      ->transform(as_turn_bytes);
  app.add_flag("--launched", options.is_launched)->group("");
}

}  // namespace

void add_project_option(CLI::App& app, base::JobOptions& options) {
  app.add_option("--project", options.project, "A DSParams file: the project's defaults and variables")
      ->type_name("FILE")
      ->take_last()
      ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; });
}

void add_demote_option(CLI::App& app, base::JobOptions& options) {
  app.add_option("--demote", options.demotions,
                 "Make the warnings with this code notices, in one job or in all")
      ->type_name("[JOB:]CODE")
      ->allow_extra_args(false)
      ->check([](const std::string& text) { return Demotion(text).fault(); });
}

void add_memory_options(CLI::App& app, base::JobOptions& options) {
  app.add_option("--memory", options.memory,
                 "The most to keep resident, such as 256M; past it rows go to scratch (default: half of the "
                 "machine's)")
      ->type_name("SIZE")
      ->take_last()
      ->transform(as_memory_bytes);
  app.add_option("--scratch", options.scratch,
                 "A folder for rows that do not fit (default: APT_CONFIG_FILE's, or TMPDIR, or /tmp)")
      ->type_name("DIR")
      ->allow_extra_args(false);
}

void add_sequence_options(CLI::App& app, base::SequenceRunOptions& options) {
  const auto add = [](CLI::Option* option) { return option->group("Sequences")->take_last(); };
  add(app.add_option("--max-jobs", options.max_jobs, "The most jobs that run at once (default: no limit)"))
      ->type_name("N")
      ->check(CLI::Range(1, INT_MAX).description(""));
  add(app.add_flag("--dry-run", options.is_dry, "Show what would start, and run nothing"));
  add(app.add_flag("--reset", options.resets, "Forget the checkpoints, and start from the top"));
  add(app.add_option("--state", options.state_folder, "The folder for the run history and the checkpoints"))
      ->type_name("DIR");
  app.add_option("--depth", options.depth)->group("");
}

void add_place_options(CLI::App& app, base::JobOptions& options) {
  repeatable(app, "--map-path", options.path_maps, "OLD=NEW", "Rewrite a path prefix in every stage");
  repeatable(app, "--connect", options.connections, "NAME=STRING",
             "Connect a stage, a server or * to this ODBC data source or connection string");
  repeatable(app, "--connections", options.connection_files, "FILE",
             "The same from a file, one NAME=STRING a line");
}

void add_job_options(CLI::App& app, base::JobOptions& options) {
  repeatable(app, "--param", options.parameters, "NAME=VALUE",
             "Set a parameter: Name, Set.Name, $VARIABLE, or Set=ValueFile");
  repeatable(app, "--param-file", options.parameter_files, "FILE",
             "Set parameters from a file, one NAME=VALUE a line");
  repeatable(app, "--param-env", options.parameter_variables, "NAME=VARIABLE",
             "Set a parameter from an environment variable");
  repeatable(app, "--secret-env", options.secret_variables, "NAME=VARIABLE",
             "The same, and no log shows the value");
  repeatable(app, "--secret-file", options.secret_files, "NAME=FILE", "Set a parameter to a file's contents");
  add_project_option(app, options);
  repeatable(app, "--file", options.files, "STAGE=PATH", "Point a file stage at another path");
  add_place_options(app, options);
  app.add_option("--nodes", options.nodes,
                 "Logical partitions; can change results (default: APT_CONFIG_FILE, or 1)")
      ->take_last()
      ->check(CLI::Range(1, base::kMaxNodes));
  app.add_option("--threads", options.threads, "Worker threads; never changes results (default: all cores)")
      ->take_last()
      ->check(CLI::Range(1, base::kMaxThreads));
  add_memory_options(app, options);
  app.add_flag("--strict", options.is_strict, "Fail on any rejected row or cut value");
  app.add_option("--warn-limit", options.warning_limit, "Fail at this many warnings (default: no limit)")
      ->type_name("N")
      ->take_last()
      ->check(CLI::Range(0, INT_MAX).description(""));
  add_demote_option(app, options);
  app.add_option_function<std::string>(
         "--sync",
         [&options](const std::string& word) {
           options.sync = word == "always"  ? base::Sync::always
                          : word == "never" ? base::Sync::never
                                            : base::Sync::replacing;
         },
         "Which targets to force to disk (default: those that replace a file)")
      ->type_name("replacing|always|never")
      ->take_last()
      ->check(CLI::IsMember({"replacing", "always", "never"}).description(""));
  app.add_option("--stats", options.stats, "Write the status and each link's rows as JSON")
      ->type_name("FILE");
  app.add_option_function<std::string>(
         "--log-format", [&options](const std::string& format) { options.logs_json = format == "json"; },
         "How to write the log (default: text)")
      ->type_name("text|json")
      ->take_last()
      ->check(CLI::IsMember({"text", "json"}).description(""));
  app.add_flag("--describe", options.describes,
               "Print the job's parameters, files and build, and run nothing");
  app.add_flag("--profile", options.profiles,
               "Report the time, rows, memory and scratch of each stage or pipeline");
  app.add_flag("--quiet", options.is_quiet, "Leave out the progress line and the closing table");
  add_cluster_options(app, options.cluster);
}

std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitUsage;
  }
}

std::optional<int> parse_job_options(const JobSpec& job, int argc, char** argv, base::JobOptions& options,
                                     base::SequenceRunOptions* of_sequence) {
  CLI::App app((of_sequence ? "The DataStage sequence " : "The DataStage job ") + job.name +
               ", compiled by dsxc.");
  app.footer([&job] { return parameter_help(job); });
  add_job_options(app, options);
  if (of_sequence) add_sequence_options(app, *of_sequence);
  return parse_command_line(app, argc, argv);
}

}  // namespace dsxc::launch
