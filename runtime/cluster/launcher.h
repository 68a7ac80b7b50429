#pragma once

#include <span>

#include "runtime/abi/plan.h"
#include "runtime/base/options.h"

namespace dsxc::cluster {

// Starts this executable again through --launcher, waits for it, and gives the job's exit status.
int run_through_launcher(const JobSpec& job, const base::JobOptions& options, std::span<char*> arguments);

// Throws UsageError if a file of settings is a pipe, which only one process could read.
void expect_rereadable_settings(const base::JobOptions& options);

}  // namespace dsxc::cluster
