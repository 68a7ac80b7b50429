#pragma once

#include <string>
#include <vector>

namespace dsxc::backend {

enum class Linkage { fully_static, dynamic };

enum class Program { job, cluster_job, sequence };

// Links a job's object file with the runtime. lld keeps memory from each call, so link many jobs in
// separate processes.
void link_executable(const std::string& object_file, Program program, Linkage linkage,
                     const std::string& stamp, const std::string& path,
                     const std::vector<std::string>& libraries);

}  // namespace dsxc::backend
