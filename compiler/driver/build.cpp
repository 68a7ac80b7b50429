#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <set>

#include "compiler/backend/stamp.h"
#include "compiler/driver/compile.h"
#include "compiler/driver/selection.h"
#include "compiler/driver/workers.h"
#include "compiler/ir/printer.h"
#include "compiler/support/text.h"
#include "runtime/base/errors.h"
#include "runtime/base/log.h"
#include "runtime/base/machine.h"

namespace dsxc::driver {
namespace {

namespace fs = std::filesystem;

// All that the executable's bytes depend on.
std::string stamp_of(const ir::Job& job, const Request& request, const backend::RoutineLibraries& libraries) {
  std::string inputs = ir::print(job) + libraries.identity() + project::to_json(manifest_of(job));
  return backend::make_stamp(
      job.name,
      fmt::format("{} {} {} {} {}", inputs, backend::describe_cpu(request.cpu),
                  request.linkage == backend::Linkage::dynamic, request.optimizes, links_mpi(job, request)));
}

class Build {
 public:
  explicit Build(const Request& request)
      : request_(request),
        selection_(request),
        workers_(request.workers > 0 ? request.workers : base::available_cores()) {}

  int run() {
    print(selection_.diagnostics());
    for (const Design* design : jobs_) start(*design);
    workers_.finish();
    log_.show_status("");
    // A job that is missing from a damaged export is not gone.
    const bool is_whole = selection_.diagnostics().error_count() == 0;
    if (request_.prunes && is_whole) prune();
    summarize();
    return failed_.empty() && is_whole ? 0 : kExitFailed;
  }

 private:
  void start(const Design& design) {
    const std::string& name = design.design.name;
    const lower::LoweredJob job = selection_.lower_to_run(design);
    if (job.ir) called_.merge(ir::called_jobs(*job.ir));
    for (const Diagnostic& diagnostic : job.diagnostics.all()) {
      if (diagnostic.severity == Severity::error || !request_.job.is_quiet) say(trim(diagnostic.render()));
    }
    if (!job.compiles()) return fail(name);

    const std::string path = fs::path(request_.output_folder) / name;
    const backend::RoutineLibraries& libraries = job.ir->routines.empty() ? no_libraries_ : libraries_;
    Diagnostics missing;
    if (!missing.attempt([&] { libraries.expect_routines_of(*job.ir); })) {
      say(trim(missing.all().front().render()));
      return fail(name);
    }
    const std::string stamp = stamp_of(*job.ir, request_, libraries);
    if (backend::read_stamp(path) == stamp && access(path.c_str(), X_OK) == 0) {
      ++unchanged_;
      return show_progress();
    }
    if (ir::sends_mail(*job.ir) && !request_.job.is_quiet)
      say(name + " sends mail, so it is linked dynamically, and needs libcurl where it runs");
    if (ir::uses_database(*job.ir) && !request_.job.is_quiet)
      say(name + " uses a database, so it is linked dynamically, and needs unixODBC where it runs");
    if (links_mpi(*job.ir, request_) && !request_.job.is_quiet)
      say(name + " is for a cluster, so it is linked dynamically, and needs MPICH where it runs");
    workers_.start(
        [&] {
          fs::create_directories(request_.output_folder);
          write_executable(*job.ir, request_, libraries, stamp, path);
        },
        [this, name, path](const std::string& failure) {
          if (failure.empty()) return succeed(path);
          say(fmt::format("dsxc: error: job {}: {}", name, trim(failure)));
          fail(name);
        });
  }

  void succeed(const std::string& path) {
    ++built_;
    if (!request_.job.is_quiet && !(shows_progress_ && jobs_.size() > 1))
      say(jobs_.size() > 1 ? position() + " built " + path : "built " + path);
    show_progress();
  }

  void fail(const std::string& name) {
    failed_.insert(name);
    show_progress();
  }

  // Only what dsxc itself built under that name is ever removed.
  void prune() {
    std::error_code has_no_folder;
    const std::set<fs::directory_entry> entries(fs::directory_iterator(request_.output_folder, has_no_folder),
                                                {});
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      if (selection_.project().jobs.contains(name) || called_.contains(name) || entry.is_symlink() ||
          !backend::is_stamp_of(name, backend::read_stamp(entry.path()).value_or("")))
        continue;
      fs::remove(entry);
      say("removed " + entry.path().string());
    }
  }

  void summarize() {
    const std::size_t count = jobs_.size();
    if (count == 0 || (count == 1 && unchanged_ == 0) ||
        (request_.job.is_quiet && failed_.empty() && built_ == 0))
      return;
    if (!failed_.empty()) say(fmt::format("failed: {}", fmt::join(failed_, ", ")));
    say(fmt::format("{} job{} in {:.1f} s: {} built, {} unchanged, {} failed", count, count == 1 ? "" : "s",
                    std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(), built_,
                    unchanged_, failed_.size()));
  }

  std::string position() const {
    return fmt::format("[{}/{}]", built_ + unchanged_ + failed_.size(), jobs_.size());
  }

  void show_progress() {
    if (shows_progress_)
      log_.show_status(fmt::format("{} {} built, {} unchanged, {} failed", position(), built_, unchanged_,
                                   failed_.size()));
  }

  void say(std::string_view text) { log_.write(Level::output, text); }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Request& request_;
  const Selection selection_;
  const std::vector<const Design*> jobs_ = selection_.with_called_jobs();
  std::set<std::string> called_;
  const backend::RoutineLibraries libraries_{request_.routine_libraries};
  const backend::RoutineLibraries no_libraries_;
  Workers workers_;
  base::Log log_{"dsxc", false};
  bool shows_progress_ = !request_.job.is_quiet && isatty(STDERR_FILENO);
  std::size_t built_ = 0;
  std::size_t unchanged_ = 0;
  std::set<std::string> failed_;
};

}  // namespace

int build_command(const Request& request) { return Build(request).run(); }

}  // namespace dsxc::driver
