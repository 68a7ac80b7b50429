#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/environment.h"
#include "runtime/exec/usage.h"

// What a job says about itself, before and after it runs.
namespace dsxc::launch {

// What one rank of a cluster has done.
struct RankFigures {
  std::string host;
  int threads = 0;
  std::vector<int> partitions;
  std::vector<std::uint64_t> link_rows;
  std::uint64_t sent_bytes = 0;
  std::uint64_t received_bytes = 0;
  std::uint64_t spilled_bytes = 0;
  std::uint64_t peak_bytes = 0;
  std::uint64_t busy_nanoseconds = 0;
  std::uint64_t exchange_nanoseconds = 0;  // the part that one process would not spend
};

struct Outcome {
  std::string status;
  double seconds = 0;
  int nodes = 0;
  int threads = 0;
  bool shows_profile = false;
  std::span<const exec::Usage> usage;  // of each operator
  std::vector<std::uint64_t> link_rows;
  std::string user_status;
  std::vector<RankFigures> ranks;
  std::vector<const char*> places;  // where in a cluster each operator ran
};

// The end of --help.
std::string parameter_help(const JobSpec& job);
void print_description(const JobSpec& job, const base::Environment& environment);
// What $APT_DUMP_SCORE asks for.
std::string describe_score(const JobSpec& job, const base::Environment& environment);
std::string summary_table(const JobSpec& job, const Outcome& outcome);
std::string profile_table(const JobSpec& job, const Outcome& outcome);
std::string stats_json(const JobSpec& job, const Outcome& outcome);

// "1,234,567"
std::string grouped_digits(std::uint64_t number);

}  // namespace dsxc::launch
