#include "runtime/base/environment.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <climits>
#include <cstdlib>
#include <ranges>

#include "runtime/abi/switches.h"
#include "runtime/base/errors.h"
#include "runtime/base/machine.h"

namespace dsxc::base {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

int number_setting(const char* name, const std::string& text, long most, const char* expected) {
  char* end = nullptr;
  const long value = std::strtol(text.c_str(), &end, 0);
  if (*end != '\0' || value < 0 || value > most)
    throw JobError(name + (" is " + quote_value(text)) + ", but must be " + expected);
  return static_cast<int>(value);
}

Settings read_settings(const JobSpec& job) {
  Settings settings{.decimal_rounding = job.decimal_rounding, .decimal_point = job.decimal_point};
  if (const std::string pad = variable("APT_STRING_PADCHAR"); !pad.empty()) {
    settings.pad_character =
        pad.size() == 1
            ? pad.front()
            : static_cast<char>(number_setting("APT_STRING_PADCHAR", pad, 255, "one byte, such as 0x20"));
  }
  if (const std::string year = variable("APT_DATE_CENTURY_BREAK_YEAR"); !year.empty()) {
    settings.century_break_year = number_setting("APT_DATE_CENTURY_BREAK_YEAR", year, 9900, "a year");
  }
  // DSParams gives this one the default -1, for no override.
  constexpr const char* kThreshold = "APT_TRANSFORM_LOOP_WARNING_THRESHOLD";
  if (const std::string passes = variable(kThreshold); !passes.empty() && passes != "-1")
    settings.loop_warning_passes = number_setting(kThreshold, passes, INT_MAX, "a number of passes, or -1");
  settings.fill_short_records = is_switch_on(variable("APT_IMPORT_HANDLE_SHORT"));
  settings.reject_overruns = is_switch_on(variable("APT_IMPORT_REJECT_STRING_FIELD_OVERRUNS"));
  settings.month_rollover = is_switch_on(variable("APT_DATE_ADD_ROLLOVER"));
  return settings;
}

// A file that is not here is no fault if the designer named it, or if --nodes stands in for it.
std::optional<ConfigFile> read_config_file(const Parameters& parameters, const JobOptions& options,
                                           const std::vector<Assignment>& maps, Log& log) {
  const std::string path = mapped_path(variable("APT_CONFIG_FILE"), maps);
  const bool is_missing = access(path.c_str(), F_OK) != 0;
  if (path.empty() || (is_missing && options.nodes > 0)) return std::nullopt;
  if (is_missing && parameters.is_designed_default("APT_CONFIG_FILE")) {
    log.write(Level::notice, "the designed $APT_CONFIG_FILE, " + path +
                                 ", is not here, so the job runs on one node; --nodes sets more");
    return std::nullopt;
  }
  try {
    return parse_config_file(read_settings_file(path), path);
  } catch (const JobError& error) {
    throw JobError(std::string("APT_CONFIG_FILE: ") + error.what());
  }
}

// One parameter can name several pools or nodes.
NodeRule with_values(const NodeRule& designed, const Parameters& parameters) {
  NodeRule rule{designed.kind};
  for (const std::string& text : designed.names) {
    const std::string names = parameters.expand(text);
    const char separator = rule.kind == NodeRule::resource_pool ? '\0' : ',';
    for (const auto name : std::views::split(names, separator))
      rule.names.emplace_back(trim_blanks(std::string_view(name)));
    if (names.empty()) rule.names.emplace_back();
  }
  return rule;
}

// With no file every pool has all the nodes, but a node map no more than it lists.
int size_of(const PoolSpec& pool, const Parameters& parameters, const std::optional<ConfigFile>& config,
            int nodes) {
  if (pool.fixed_size > 0) return static_cast<int>(pool.fixed_size);
  std::vector<NodeRule> rules;
  for (const NodeRule& designed : pool.rules) {
    const NodeRule& rule = rules.emplace_back(with_values(designed, parameters));
    if (rule.kind == NodeRule::node_map) nodes = std::min(nodes, static_cast<int>(rule.names.size()));
  }
  return config ? config->count_nodes(rules) : nodes;
}

// The order in which two pipelines call routines that keep state would depend on the other threads' timing.
int thread_count(const JobSpec& job, const JobOptions& options) {
  const auto calls_routines = [](const OperatorSpec& op) {
    const auto* pipeline = std::get_if<PipelineSpec>(&op.work);
    return pipeline && pipeline->needs_main_thread;
  };
  if (std::ranges::count_if(job.operators, calls_routines) > 1) return 1;
  return options.threads > 0 ? options.threads : available_cores();
}

bool is_separator(char c) { return c == '/' || c == '\\'; }

bool is_windows_path(std::string_view path) {
  return path.starts_with("\\\\") || (path.size() >= 2 && std::isalpha(static_cast<unsigned char>(path[0])) &&
                                      path[1] == ':' && (path.size() == 2 || is_separator(path[2])));
}

// A prefix ends at a separator. Windows ignores letter case, and takes either slash.
bool has_prefix(std::string_view path, std::string_view prefix) {
  const bool is_windows = is_windows_path(prefix);
  const auto fold = [&](unsigned char c) {
    return is_separator(static_cast<char>(c)) ? '/' : is_windows ? std::tolower(c) : c;
  };
  return std::ranges::equal(path.substr(0, prefix.size()), prefix, {}, fold, fold) &&
         (path.size() == prefix.size() || is_separator(prefix.back()) || is_separator(path[prefix.size()]));
}

}  // namespace

std::vector<std::string> designed_paths(const WorkSpec& work) {
  return std::visit(
      [](const auto& spec) -> std::vector<std::string> {
        if constexpr (requires { spec.has_file; }) {
          if (!spec.has_file) return {};
        }
        if constexpr (requires { spec.paths; }) return spec.paths;
        if constexpr (requires { spec.path; }) return {spec.path};
        return {};
      },
      work);
}

Environment::Environment(const JobSpec& job, const JobOptions& options, Log& job_log)
    : log(job_log),
      parameters(job, options, log),
      connections(job, options, parameters),
      settings(read_settings(job)),
      threads(thread_count(job, options)),
      dumps_score(is_switch_on(variable("APT_DUMP_SCORE"))),
      is_strict(options.is_strict),
      warning_limit_(options.warning_limit) {
  for (const std::string& text : options.path_maps)
    path_maps_.push_back(split_assignment(text, "--map-path"));
  for (const std::string& text : options.files) {
    const Assignment file = split_assignment(text, "--file");
    const auto is_it = [&](const OperatorSpec& op) {
      return op.stage == file.first && !designed_paths(op.work).empty();
    };
    if (std::ranges::none_of(job.operators, is_it))
      throw UsageError("the job has no file stage '" + file.first + "'; --describe lists them");
    files_[file.first].push_back(file.second);
  }
  configure(job, options);
}

void Environment::expect_fewer_warnings() const {
  if (warning_limit_ > 0 && log.warnings() >= warning_limit_)
    throw JobError("the job has reached its --warn-limit of " + std::to_string(warning_limit_));
}

void Environment::use_scratch_disks_of(const ConfigFile& file) {
  scratch_disks.clear();
  for (const std::string& disk : file.scratch_disks()) scratch_disks.push_back(mapped_path(disk, path_maps_));
}

void Environment::configure(const JobSpec& job, const JobOptions& options) {
  config = read_config_file(parameters, options, path_maps_, log);
  if (config) use_scratch_disks_of(*config);
  const std::optional<ConfigFile> counted = options.nodes > 0 ? std::nullopt : config;
  nodes = default_nodes = counted ? counted->count_default_nodes() : std::max(options.nodes, 1);
  for (const PoolSpec& pool : job.pools) {
    try {
      pool_sizes.push_back(options.describes ? 1 : size_of(pool, parameters, counted, default_nodes));
    } catch (const JobError& error) {
      throw JobError("stage " + pool.stage + ": " + error.what());
    }
    nodes = std::max(nodes, pool_sizes.back());
  }
  pool_sizes.insert(pool_sizes.begin(), nodes);
  for (std::size_t pool = 0; pool < pool_sizes.size(); ++pool)
    parameters.define(pool_size_name(pool), std::to_string(pool_sizes[pool]));
}

std::string mapped_path(std::string path, const std::vector<Assignment>& maps) {
  const Assignment* best = nullptr;
  for (const Assignment& map : maps) {
    if (!map.first.empty() && has_prefix(path, map.first) &&
        (!best || map.first.size() >= best->first.size()))
      best = &map;
  }
  if (!best) return path;
  std::string rest = path.substr(best->first.size());
  std::ranges::replace(rest, '\\', '/');
  const bool needs_separator =
      is_separator(best->first.back()) && !best->second.empty() && !best->second.ends_with('/');
  return best->second + (needs_separator ? "/" : "") + rest;
}

std::string Environment::located(const std::string& designed) const {
  return mapped_path(parameters.expand(designed), path_maps_);
}

std::vector<std::string> Environment::paths(const std::string& stage,
                                            const std::vector<std::string>& designed) const {
  if (const auto given = files_.find(stage); given != files_.end()) return given->second;
  std::vector<std::string> result;
  for (const std::string& text : designed) {
    const std::string& path = result.emplace_back(located(text));
    if (path.empty()) throw JobError("no file is named; give one with --file " + stage + "=PATH");
    if (is_windows_path(path))
      throw JobError(path + " is a Windows path; say where it is here with --map-path or --file");
  }
  return result;
}

std::string Environment::path(const std::string& stage, const std::string& designed) const {
  return paths(stage, {designed}).back();
}

}  // namespace dsxc::base
