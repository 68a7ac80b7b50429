#pragma once

#include "runtime/abi/frame.h"
#include "runtime/abi/plan.h"
#include "runtime/base/options.h"

namespace dsxc::launch {

class Cluster;

// Runs a job, whether it was linked or compiled in memory, and gives the exit status.
int run_job(const JobSpec& job, const PipelineFunction* pipelines, const base::JobOptions& options,
            const JobExtras& extras = {}, Cluster* cluster = nullptr);

}  // namespace dsxc::launch
