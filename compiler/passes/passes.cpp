#include "compiler/passes/passes.h"

#include "compiler/ir/verifier.h"

namespace dsxc::passes {

Plan make_plan(const ir::Job& job, Platform platform) {
  ir::verify(job);
  Plan plan = expand_operators(job);
  prune_columns(plan);
  for (const auto rewrite : {remove_sorts, format_early}) {
    if (rewrite(plan)) prune_columns(plan);
  }
  for (const Step& step : plan.steps) {
    if (const auto* map = std::get_if<MapStep>(&step.work)) {
      ir::verify(map->body, plan.streams[step.inputs.front()].fields, step.stage);
    }
  }
  trace_secrets(job, plan);
  fuse_pipelines(plan, platform);
  return plan;
}

}  // namespace dsxc::passes
