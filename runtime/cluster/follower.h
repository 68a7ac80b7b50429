#pragma once

#include "runtime/abi/frame.h"
#include "runtime/abi/plan.h"
#include "runtime/base/options.h"
#include "runtime/exchange/network.h"

namespace dsxc::cluster {

// Runs the share of a rank other than 0, and gives the job's exit status.
int follow(exchange::Network& network, const JobSpec& job, const CompiledJob& code,
           const base::JobOptions& options);

}  // namespace dsxc::cluster
