#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "compiler/ir/job.h"

// A job as it runs: steps joined by streams. The stream carries the rows of all partitions in one defined
// order, and each row's partition as a column, so a partitioner is a map that computes that column.
namespace dsxc::passes {

inline const ir::Field kPartition{std::string(kPartitionColumn), ir::kInt32};
inline const ir::Field kFileNumber{"@@file number", ir::kInt32};

struct Stream {
  std::vector<ir::Field> fields;
  bool is_text = false;
};

struct MapStep {
  ir::Body body;
  std::vector<std::optional<std::size_t>> links;  // the link that each output is, for its row count
  std::set<std::string> carried;                  // variables that a row can read from the row before
  std::set<std::string_view> states;              // those of the functions that it calls
  bool needs_main_thread = false;                 // it calls a routine that may keep state of its own
  bool is_per_partition = false;                  // whether each partition has its own state
  ir::ExprPtr partition_count;                    // set if it can be below the job's node count
  bool is_partitioner = false;
  bool is_auxiliary = false;  // it only adds columns, and can go if nothing reads them

  bool is_ordered() const {
    return !carried.empty() || !states.empty() || needs_main_thread || body.loop() || body.has_triggers();
  }
};

// The second output of these two, if there is one, takes the bad rows.
struct ParseStep {
  ir::TextFormat format;
  ir::OnBadRow on_bad_row;
  std::string source;  // the column that holds the record, if the input is not text
};

struct FormatStep {
  ir::TextFormat format;  // its fields have the stream's names
  ir::OnBadRow on_bad_row;
  std::string result;  // the column that takes the record, if the output is not text
};

struct RuntimeStep {
  WorkSpec work;
  std::vector<std::string> reads;  // besides the columns that it passes on
  // A sort's. A group has them if its input is sorted on them, so that hashing would find the same groups.
  std::size_t key_parts = 0;
  bool ignores_order = false;  // a group's results, within each group
};

struct Step {
  std::string stage;
  std::vector<std::size_t> inputs;
  std::vector<std::size_t> outputs;
  std::variant<MapStep, ParseStep, FormatStep, RuntimeStep> work;
  std::string purpose;  // for people, if the work does not say it
};

// Generated steps that run as one loop. They form a tree from the first.
struct Pipeline {
  std::vector<std::size_t> steps;
  std::vector<std::size_t> outputs;  // the streams that leave it
  bool is_ordered = false;
  bool is_by_partition = false;  // in a cluster, each partition's rows go to its own rank
  std::size_t weight = 0;        // roughly, how many operations it has
};

struct Plan {
  std::vector<Stream> streams;
  std::vector<Step> steps;  // producers before consumers
  std::vector<Pipeline> pipelines;
  std::vector<Step> left_out;  // partitioners and sorts on which no result depends
  bool routines_are_thread_safe = false;
  std::vector<PoolSpec> pools;
  std::set<std::string> secret_names;  // the encrypted parameters, and all that is computed from them

  bool involves_secret(const ir::ExprPtr& value) const;
};

}  // namespace dsxc::passes
