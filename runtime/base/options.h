#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace dsxc::base {

inline constexpr int kMaxNodes = 1024;
inline constexpr int kMaxThreads = 1024;
inline constexpr std::size_t kLeastMemory = std::size_t{1} << 16;
inline constexpr std::size_t kLeastTurn = 64;
inline constexpr std::size_t kMostTurn = std::size_t{1} << 30;

// Which targets are forced to disk before they take their names.
enum class Sync { replacing, always, never };

// For a job that was built with --cluster.
struct ClusterOptions {
  static constexpr int kUsualTimeout = 30;

  std::string launcher;
  bool is_launched = false;    // the launcher has started this process
  std::size_t turn_bytes = 0;  // 0 leaves it to the number of ranks
  int timeout_seconds = kUsualTimeout;
};

// What every executable, and `dsxc run`, takes on its command line.
struct JobOptions {
  std::vector<std::string> parameters;  // NAME=VALUE
  std::vector<std::string> parameter_files;
  std::vector<std::string> parameter_variables;  // NAME=VARIABLE
  std::vector<std::string> secret_files;         // NAME=FILE
  std::vector<std::string> secret_variables;     // NAME=VARIABLE
  std::vector<std::string> demotions;            // [JOB:]CODE
  std::vector<std::string> files;                // STAGE=PATH
  std::vector<std::string> path_maps;            // OLD=NEW
  std::vector<std::string> connections;          // NAME=STRING
  std::vector<std::string> connection_files;
  int nodes = 0;  // 0 leaves these three to their defaults
  int threads = 0;
  std::size_t memory = 0;
  std::vector<std::string> scratch;
  std::string stats;
  std::string project;  // a DSParams file
  Sync sync = Sync::replacing;
  std::size_t warning_limit = 0;  // 0 is none
  bool is_strict = false;
  bool describes = false;
  bool profiles = false;
  bool is_quiet = false;
  bool logs_json = false;
  ClusterOptions cluster;
};

// What a sequence takes besides.
struct SequenceRunOptions {
  std::size_t max_jobs = 0;  // 0 is no limit
  std::string state_folder;
  bool is_dry = false;
  bool resets = false;
  int depth = 0;  // how many controllers are above it; if any, the nearest records the run
};

using Assignment = std::pair<std::string, std::string>;

// Splits at the first '='. `where` names the option or line in the UsageError.
Assignment split_assignment(std::string_view text, const std::string& where);

// The name and the value of an option NAME=VARIABLE.
Assignment from_environment(std::string_view text, const std::string& option);

// Those of the files, then of the environment, and then of the command line.
std::vector<Assignment> given_parameters(const JobOptions& options);

// A small text file that a person edits, without its byte order mark.
std::string read_settings_file(const std::string& path);

// The lines of such a file that are not empty, without the blanks around them. `where` is "path:number".
void for_each_line(const std::string& path,
                   const std::function<void(std::string_view line, const std::string& where)>& visit);

std::string_view trim_blanks(std::string_view text);

}  // namespace dsxc::base
