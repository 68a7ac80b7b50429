#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "compiler/backend/stamp.h"
#include "compiler/driver/compile.h"
#include "compiler/driver/run.h"
#include "compiler/driver/temporary_folder.h"
#include "compiler/driver/workers.h"
#include "runtime/base/errors.h"
#include "runtime/base/machine.h"
#include "runtime/launch/process.h"

namespace dsxc::driver {
namespace {

namespace fs = std::filesystem;

// The run's parameters are the sequence's. A job takes from them only what decides its shape.
ir::Job lower_called(const Selection& selection, const Design& design) {
  ir::Job job = *selection.lower(design).ir;
  lower::Options options = selection.options();
  const std::size_t others = std::erase_if(options.parameters, [&](const auto& given) {
    return std::ranges::none_of(job.parameters, [&](const ParameterSpec& spec) {
      return spec.is_fixed && (spec.name == given.first || spec.name.starts_with(given.first + '.'));
    });
  });
  if (others == 0) return job;
  const lower::LoweredJob plain = lower::lower_job(selection.project(), design, options);
  return plain.compiles() ? *plain.ir : job;
}

void build(const Request& request, const Selection& selection, const ir::Job& sequence,
           const fs::path& folder) {
  const backend::RoutineLibraries libraries(request.routine_libraries);
  const backend::RoutineLibraries none;
  Workers workers(base::available_cores());
  std::string failure;
  for (const Design* design : selection.with_called_jobs()) {
    const ir::Job job = design == selection.only_job() ? sequence : lower_called(selection, *design);
    const auto write = [&] {
      libraries.expect_routines_of(job);
      write_executable(job, request, job.routines.empty() ? none : libraries, backend::sha256(job.name),
                       folder / job.name);
    };
    workers.start(write, [&failure, name = job.name](const std::string& problem) {
      if (!problem.empty()) failure.assign("job ").append(name).append(": ").append(problem);
    });
  }
  workers.finish();
  if (!failure.empty()) throw JobError(failure);
  if (request.supplied_folder.empty()) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(request.supplied_folder))) {
    const fs::path link = folder / entry.path().filename();
    if (entry.is_regular_file() && !fs::exists(link)) fs::create_symlink(entry, link);
  }
}

}  // namespace

int run_sequence(const Request& request, const Selection& selection) {
  const Design& design = *selection.only_job();
  const lower::LoweredJob checked = selection.lower_to_run(design);
  report(checked.diagnostics, request);
  if (!checked.compiles()) return kExitFailed;
  // Other parameters must not make it another sequence, whose checkpoints are no use.
  lower::Options options = selection.options();
  options.parameters.clear();
  options.demotions.clear();
  const lower::LoweredJob plain = lower::lower_job(selection.project(), design, options);

  // The current folder stands for the project: it gives the name, and keeps the history.
  const TemporaryFolder temporary;
  const fs::path folder = temporary.path() / fs::current_path().filename();
  fs::create_directories(folder);
  build(for_this_machine(request), selection, plain.compiles() ? *plain.ir : *checked.ir, folder);
  std::vector<std::string> words = {folder / design.design.name};
  if (!std::getenv("DSXC_STATE")) words.insert(words.end(), {"--state", ".dsxc"});
  words.insert(words.end(), request.job_arguments.begin(), request.job_arguments.end());
  // This process stays, to remove the folder.
  const int end = launch::run_and_wait(words);
  return WIFEXITED(end) ? WEXITSTATUS(end) : kExitFailed;
}

}  // namespace dsxc::driver
