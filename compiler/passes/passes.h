#pragma once

#include "compiler/passes/plan.h"

namespace dsxc::passes {

enum class Platform { one_process, cluster };

// Runs the passes below, in order.
Plan make_plan(const ir::Job& job, Platform platform = Platform::one_process);

// Expands each operator into steps, with the partitioners and sorts that Auto inserts.
Plan expand_operators(const ir::Job& job);

// Drops the columns that nothing reads. A partitioner whose result cannot be seen goes with them.
void prune_columns(Plan& plan);

// Drops a sort whose order no result shows, and folds one that only breaks ties into the later sort. The
// joins and groups that needed it hash instead. Gives whether it changed the plan, as does the next.
bool remove_sorts(Plan& plan);

// Formats fields that only pass through a sort, a merge or a lookup before it, so that they travel as one
// string.
bool format_early(Plan& plan);

// Finds the variables and calls that keep state between rows, since only those force rows to run in order.
void find_state(const Plan& plan, MapStep& map);

// Finds what is computed from encrypted parameters, so that no message shows it, whole or in part.
void trace_secrets(const ir::Job& job, Plan& plan);

// Joins neighbouring generated steps into loops, and keeps the ordered ones small. For a cluster, a heavy
// step with state for each partition starts a loop that can run its partitions apart.
void fuse_pipelines(Plan& plan, Platform platform);

// What `emit --as plan` shows.
std::string print_plan(const ir::Job& job, const Plan& plan);

// The runtime's tables. The code generator fills in each pipeline's state and the values that it reads.
JobSpec make_tables(const ir::Job& job, const Plan& plan);
std::vector<LinkSpec> link_specs(const ir::Job& job);

}  // namespace dsxc::passes
