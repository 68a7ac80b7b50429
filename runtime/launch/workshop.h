#pragma once

#include <vector>

#include "runtime/exec/pipeline_operator.h"
#include "runtime/launch/graph.h"

namespace dsxc::launch {

// Makes the operators of a job's plan, and keeps what they share and count.
class Workshop {
 public:
  Workshop(const JobSpec& spec, const PipelineFunction* pipelines, const JobExtras& extras);

  void read_parameters(const base::Environment& environment);
  Blueprint::Part part(std::size_t op);
  // For a job in one process.
  Blueprint as_designed();

  const JobSpec& job;
  exec::PipelineShared shared;
  std::vector<exec::Usage> usage;  // of each operator

 private:
  std::unique_ptr<exec::Operator> make(const OperatorSpec& spec, exec::Wiring wiring, io::Targets& targets);

  const JobExtras& extras_;
  Context parameter_memory_;
};

}  // namespace dsxc::launch
