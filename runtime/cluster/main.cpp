#include "runtime/cluster/run_cluster_job.h"

extern "C" const dsxc::CompiledJob dsxc_job;

// The entry point of a job that was built with --cluster.
int main(int argc, char** argv) { return dsxc::cluster::run_cluster_job(dsxc_job, argc, argv); }
