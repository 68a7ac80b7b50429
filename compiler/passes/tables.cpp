#include <map>

#include "compiler/passes/flow.h"
#include "compiler/passes/passes.h"

namespace dsxc::passes {
namespace {

Storage storage_of(const ir::Type& type) {
  if (type.is_held_as_bytes()) return Storage::bytes;
  if (type.is_float()) return type.kind == ir::Kind::sfloat ? Storage::f32 : Storage::f64;
  const bool is_unsigned = type.is_unsigned_integer();
  switch (type.bits()) {
    case 8: return is_unsigned ? Storage::u8 : Storage::i8;
    case 16: return is_unsigned ? Storage::u16 : Storage::i16;
    case 32: return is_unsigned ? Storage::u32 : Storage::i32;
    case 64: return is_unsigned ? Storage::u64 : Storage::i64;
    default: return Storage::i128;
  }
}

bool reads_clock(const Plan& plan) {
  bool found = false;
  for (const Step& step : plan.steps) {
    const auto* map = std::get_if<MapStep>(&step.work);
    if (!map) continue;
    ir::visit(map->body, [&](const ir::Expr& expr) {
      const bool is_clock_call =
          expr.function && (expr.function->name.starts_with("Current") || expr.function->name == "TimeDate");
      found |= is_clock_call || (expr.op == ir::Op::parameter && expr.text.starts_with("DSJobStart"));
    });
  }
  return found;
}

OperatorSpec pipeline_spec(const Plan& plan, std::size_t index) {
  const Pipeline& pipeline = plan.pipelines[index];
  const Step& head = plan.steps[pipeline.steps.front()];
  PipelineSpec work{.function = index, .is_by_partition = pipeline.is_by_partition};
  if (const auto* parse = std::get_if<ParseStep>(&head.work)) work.framing = parse->format.framing;
  std::string stages = head.stage;
  const std::string* last = &head.stage;
  for (const std::size_t step : pipeline.steps) {
    if (plan.steps[step].stage != *last) stages += ", " + plan.steps[step].stage;
    last = &plan.steps[step].stage;
    const auto* map = std::get_if<MapStep>(&plan.steps[step].work);
    if (!map) continue;
    work.loops |= map->body.loop() != nullptr;
    work.has_triggers |= map->body.has_triggers();
    work.needs_main_thread |= map->needs_main_thread;
  }
  return {stages, head.inputs, pipeline.outputs, work};
}

}  // namespace

ColumnSpec column_spec(const ir::Field& field) {
  return {field.name, storage_of(field.type), field.is_nullable, field.type.name()};
}

std::vector<LinkSpec> link_specs(const ir::Job& job) {
  std::vector<LinkSpec> links;
  links.reserve(job.links.size());
  for (const ir::Link& link : job.links) links.push_back({link.name});
  for (const ir::Operator& op : job.operators) {
    for (const ir::Input& input : op.inputs) links[input.link].to = op.name;
    for (const std::size_t output : op.outputs) links[output].from = op.name;
  }
  return links;
}

JobSpec make_tables(const ir::Job& job, const Plan& plan) {
  JobSpec spec{.name = job.name,
               .parameters = job.parameters,
               .value_files = job.value_files,
               .settings = job.settings,
               .decimal_rounding = job.decimal_rounding,
               .decimal_point = job.decimal_point,
               .reads_clock = reads_clock(plan),
               .calls_routines = !job.routines.empty(),
               .demoted = {job.demoted.begin(), job.demoted.end()},
               .before = job.before,
               .after = job.after,
               .pools = plan.pools,
               .links = link_specs(job)};
  for (const ir::Operator& op : job.operators) {
    if (op.schema) spec.schemas.push_back(*op.schema);
  }
  std::size_t next_pipeline = 0;
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    const Step& step = plan.steps[index];
    if (const auto* runtime = std::get_if<RuntimeStep>(&step.work)) {
      spec.operators.push_back({step.stage, step.inputs, step.outputs, runtime->work});
    } else if (next_pipeline < plan.pipelines.size() &&
               plan.pipelines[next_pipeline].steps.front() == index) {
      spec.operators.push_back(pipeline_spec(plan, next_pipeline++));
    }
  }

  // Streams inside a pipeline never exist at run time, so the rest are numbered afresh.
  std::map<std::size_t, std::size_t> numbers;
  for (OperatorSpec& op : spec.operators) {
    for (std::size_t& input : op.inputs) input = numbers.at(input);
    for (std::size_t& output : op.outputs) {
      StreamSpec& stream = spec.streams.emplace_back(plan.streams[output].is_text);
      for (const ir::Field& field : plan.streams[output].fields) stream.columns.push_back(column_spec(field));
      numbers[output] = spec.streams.size() - 1;
      output = spec.streams.size() - 1;
    }
  }
  return spec;
}

}  // namespace dsxc::passes
