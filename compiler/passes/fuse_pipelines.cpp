#include <map>

#include "compiler/ir/stage_functions.h"
#include "compiler/passes/passes.h"

namespace dsxc::passes {
namespace {

// LLVM's time grows faster than a function does.
constexpr std::size_t kMaxFusedWeight = 2000;

struct Cost {
  std::size_t weight = 10;
  bool is_light = true;  // it moves and compares values, and so may run in order with its neighbour
};

Cost cost_of(const ir::Body& body) {
  Cost cost;
  ir::visit(body, [&](const ir::Expr& expr) {
    cost.weight += expr.op == ir::Op::vector ? expr.operands.size() : !expr.operands.empty();
    cost.is_light &= expr.op != ir::Op::call && expr.op != ir::Op::routine &&
                     expr.op != ir::Op::concatenate && expr.op != ir::Op::hash && expr.op < ir::Op::vector;
  });
  return cost;
}

Cost cost_of(const Plan& plan, const Step& step) {
  if (const auto* map = std::get_if<MapStep>(&step.work)) return cost_of(map->body);
  const auto* parse = std::get_if<ParseStep>(&step.work);
  return {4 * (parse ? parse->format.fields.size() : plan.streams[step.inputs.front()].fields.size()), false};
}

// For a light step, it costs less to pass the state from rank to rank than to move the rows. Messages are
// rare.
bool is_worth_moving_rows(MapStep map) {
  ir::for_each_statement(map.body.statements, [](ir::Statement& statement) {
    if (auto* log = std::get_if<ir::Log>(&statement)) log->message = ir::text_literal("");
  });
  return !cost_of(map.body).is_light || !map.states.empty() || map.body.loop();
}

// Blocks of keys go to the partitions in the order of the whole stream.
bool has_separate_partitions(const MapStep& map) {
  return map.is_per_partition && !map.needs_main_thread && !map.body.has_triggers() &&
         !map.states.contains(ir::kKeyState);
}

bool changes_partitions(ir::Body body) {
  bool changes = false;
  ir::for_each_emit(body, [&](const ir::Emit& emit) {
    for (const auto& [field, value] : emit.columns)
      changes |= field.name == kPartition.name && (value->op != ir::Op::column || value->text != field.name);
  });
  return changes;
}

}  // namespace

void fuse_pipelines(Plan& plan, Platform platform) {
  std::map<std::size_t, std::size_t> producer;  // of each stream that leaves a pipeline
  std::vector<bool> is_light;
  std::vector<bool> keeps_partitions;
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    const Step& step = plan.steps[index];
    if (std::holds_alternative<RuntimeStep>(step.work)) continue;
    const auto* map = std::get_if<MapStep>(&step.work);
    const bool is_ordered = map && map->is_ordered();
    const Cost cost = cost_of(plan, step);
    const bool is_by_partition = platform == Platform::cluster && is_ordered &&
                                 has_separate_partitions(*map) && is_worth_moving_rows(*map);
    const auto can_join = [&](std::size_t host) {
      if (plan.pipelines[host].is_by_partition
              ? is_ordered && !(has_separate_partitions(*map) && keeps_partitions[host])
              : is_by_partition)
        return false;
      // A paused loop starts its row again, which must not repeat an earlier step's work.
      if (map && map->body.loop()) return false;
      if (plan.pipelines[host].weight + cost.weight > kMaxFusedWeight) return false;
      return plan.pipelines[host].is_ordered == is_ordered || (is_ordered ? is_light[host] : cost.is_light);
    };

    const auto upstream = producer.find(step.inputs.front());
    const std::size_t chosen =
        upstream != producer.end() && can_join(upstream->second) ? upstream->second : plan.pipelines.size();
    if (chosen == plan.pipelines.size()) {
      plan.pipelines.push_back({.is_by_partition = is_by_partition});
      is_light.push_back(true);
      keeps_partitions.push_back(true);
    }
    Pipeline& pipeline = plan.pipelines[chosen];
    pipeline.steps.push_back(index);
    pipeline.is_ordered |= is_ordered;
    pipeline.weight += cost.weight;
    is_light[chosen] = is_light[chosen] && cost.is_light;
    if (pipeline.is_by_partition && changes_partitions(map->body)) keeps_partitions[chosen] = false;
    std::erase(pipeline.outputs, step.inputs.front());
    for (const std::size_t output : step.outputs) {
      pipeline.outputs.push_back(output);
      producer[output] = chosen;
    }
  }
}

}  // namespace dsxc::passes
