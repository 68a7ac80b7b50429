#pragma once

#include <memory>

#include "compiler/backend/routine_libraries.h"
#include "compiler/backend/unit.h"
#include "compiler/driver/commands.h"
#include "runtime/base/options.h"
#include "runtime/project/manifest.h"

// The way from IR to machine code, in the pieces that the commands share.
namespace dsxc::driver {

project::Manifest manifest_of(const ir::Job& job);

// The job's code as people read it: with named values, and without what never changes a result.
std::unique_ptr<backend::Unit> generate_for_review(ir::Job job, const std::string& cpu);

std::string compile_to_object(const ir::Job& job, const std::string& cpu, bool optimizes,
                              const backend::RoutineLibraries& libraries = {}, bool is_for_cluster = false);

// A sequence is one process, wherever its jobs run.
bool links_mpi(const ir::Job& job, const Request& request);

// With the request's CPU, optimisation and linkage, unless the job needs a shared library.
void write_executable(const ir::Job& job, const Request& request, const backend::RoutineLibraries& libraries,
                      const std::string& stamp, const std::string& path);

// Compiles the job in memory, runs it, and gives its exit status.
int compile_and_run(const ir::Job& job, const std::string& cpu, const base::JobOptions& options,
                    bool optimizes = true);

// The same, but it starts at once, and changes to optimised code when that is ready. If the job ends first,
// so does the process.
int run_while_optimizing(const ir::Job& job, const std::string& cpu, const base::JobOptions& options);

// Adds an operator that writes the last link to standard output: comma-separated, in default text forms.
void add_printer(ir::Job& job, bool prints_header);

}  // namespace dsxc::driver
