#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/base/config_file.h"
#include "runtime/base/connections.h"
#include "runtime/base/parameters.h"

namespace dsxc::base {

// Everything about a run that is settled when it starts.
class Environment {
 public:
  Environment(const JobSpec& job, const JobOptions& options, Log& job_log);

  // Where a stage's files are: those given with --file, or else the designed ones after --map-path.
  std::vector<std::string> paths(const std::string& stage, const std::vector<std::string>& designed) const;
  std::string path(const std::string& stage, const std::string& designed) const;

  // A designed path after its parameters and --map-path.
  std::string located(const std::string& designed) const;
  const std::vector<Assignment>& path_maps() const { return path_maps_; }

  void use_scratch_disks_of(const ConfigFile& file);

  // Throws JobError if the log has as many as --warn-limit says.
  void expect_fewer_warnings() const;

  Log& log;
  Parameters parameters;
  Connections connections;
  Settings settings;
  int default_nodes = 1;        // those of a stage with no constraint
  int nodes = 1;                // the most partitions that any stage has
  std::vector<int> pool_sizes;  // by the numbers that the plan gives its pools
  int threads;
  bool dumps_score;
  bool is_strict;
  std::optional<ConfigFile> config;        // APT_CONFIG_FILE's, even if --nodes overrules its node count
  std::vector<std::string> scratch_disks;  // of that, after --map-path; they may not exist here

 private:
  void configure(const JobSpec& job, const JobOptions& options);
  std::map<std::string, std::vector<std::string>> files_;
  std::vector<Assignment> path_maps_;
  std::size_t warning_limit_;
};

// The designed paths of an operator that reads or writes files, or none.
std::vector<std::string> designed_paths(const WorkSpec& work);

// The path after --map-path, where the longest prefix wins.
std::string mapped_path(std::string path, const std::vector<Assignment>& maps);

}  // namespace dsxc::base
