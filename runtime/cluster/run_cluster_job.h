#pragma once

#include "runtime/abi/frame.h"

namespace dsxc::cluster {

// Runs the job as one of its ranks, through a launcher, or alone, and gives the exit status.
int run_cluster_job(const CompiledJob& code, int argc, char** argv);

}  // namespace dsxc::cluster
