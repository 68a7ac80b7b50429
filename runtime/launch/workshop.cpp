#include "runtime/launch/workshop.h"

#include "runtime/io/operators.h"
#include "runtime/operators/operators.h"

namespace dsxc::launch {

Workshop::Workshop(const JobSpec& spec, const PipelineFunction* pipelines, const JobExtras& extras)
    : job(spec),
      shared{pipelines, job.secret_sites, {}, std::vector<std::atomic<std::uint64_t>>(job.links.size())},
      usage(job.operators.size()),
      extras_(extras) {}

void Workshop::read_parameters(const base::Environment& environment) {
  for (const std::string& name : job.values_read)
    shared.parameters.push_back(parameter_memory_.copy(environment.parameters.value(name)));
}

Blueprint::Part Workshop::part(std::size_t op) {
  const OperatorSpec& spec = job.operators[op];
  return {spec.stage, spec.inputs, spec.outputs, &usage[op],
          [this, &spec](exec::Wiring wiring, io::Targets& targets) {
            return make(spec, std::move(wiring), targets);
          }};
}

Blueprint Workshop::as_designed() {
  Blueprint blueprint;
  for (const StreamSpec& stream : job.streams) blueprint.streams.push_back({&stream});
  for (std::size_t op = 0; op < job.operators.size(); ++op) blueprint.parts.push_back(part(op));
  return blueprint;
}

std::unique_ptr<exec::Operator> Workshop::make(const OperatorSpec& spec, exec::Wiring wiring,
                                               io::Targets& targets) {
  const auto build = [&]<class Work>(const Work& work) -> std::unique_ptr<exec::Operator> {
    using io::make_operator;
    using operators::make_operator;
    if constexpr (std::is_same_v<Work, PipelineSpec>) {
      return std::make_unique<exec::PipelineOperator>(std::move(wiring), work, shared);
    } else if constexpr (DatabaseWork<Work>) {
      return std::unique_ptr<exec::Operator>(
          extras_.make_database_operator(&wiring, &spec, &shared.key_sources));
    } else if constexpr (std::is_same_v<Work, KeyStateSpec>) {
      return make_operator(std::move(wiring), work, shared.key_sources);
    } else if constexpr (requires { io::make_operator(std::move(wiring), work, targets); }) {
      return make_operator(std::move(wiring), work, targets);
    } else {
      return make_operator(std::move(wiring), work);
    }
  };
  return std::visit(build, spec.work);
}

}  // namespace dsxc::launch
