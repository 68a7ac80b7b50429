#include "compiler/driver/compile.h"

#include <fmt/format.h>

#include "compiler/backend/jit.h"
#include "compiler/backend/optimizer_thread.h"
#include "compiler/backend/stamp.h"
#include "compiler/codegen/generate.h"
#include "compiler/ir/printer.h"
#include "compiler/passes/passes.h"
#include "compiler/review/picture.h"
#include "compiler/syntax/typing.h"
#include "runtime/base/log.h"
#include "runtime/io/file.h"
#include "runtime/launch/run_job.h"

namespace dsxc::driver {
namespace {

std::string cpu_or_default(const std::string& cpu) { return cpu.empty() ? backend::kDefaultCpu : cpu; }

std::string cpu_or_native(const std::string& cpu) { return cpu.empty() ? "native" : cpu; }

void generate(const ir::Job& job, std::string provenance, backend::Unit& unit, bool is_for_cluster = false) {
  if (job.kind == ir::JobKind::sequence) {
    passes::SequencePlan plan = passes::plan_sequence(job);
    if (!provenance.empty()) plan.tables.fingerprint = backend::sha256(ir::print(job));
    plan.tables.job.provenance = std::move(provenance);
    return codegen::generate_sequence(job, plan, unit.module());
  }
  const passes::Plan plan =
      passes::make_plan(job, is_for_cluster ? passes::Platform::cluster : passes::Platform::one_process);
  JobSpec tables = passes::make_tables(job, plan);
  tables.provenance = std::move(provenance);
  codegen::generate_job(job, plan, std::move(tables), unit.module());
}

}  // namespace

project::Manifest manifest_of(const ir::Job& job) {
  const std::set<std::string> called = ir::called_jobs(job);
  project::Manifest manifest{.is_ours = true,
                             .is_sequence = job.kind == ir::JobKind::sequence,
                             .allows_instances = job.allows_instances,
                             .parameters = job.parameters,
                             .links = passes::link_specs(job),
                             .called_jobs = {called.begin(), called.end()}};
  for (const auto& entry : job.missing_sets) manifest.missing_sets.push_back(entry.first);
  for (const ir::Operator& op : job.operators)
    manifest.stages.push_back({op.name,
                               op.designed_type.empty() ? review::stage_type(op, {}) : op.designed_type,
                               !op.inputs.empty() && !op.outputs.empty()});
  return manifest;
}

std::unique_ptr<backend::Unit> generate_for_review(ir::Job job, const std::string& cpu) {
  for (ParameterSpec& parameter : job.parameters) parameter.prompt.clear();
  auto unit = std::make_unique<backend::Unit>(job.name, cpu_or_default(cpu), true);
  generate(job, "", *unit);
  return unit;
}

std::string compile_to_object(const ir::Job& job, const std::string& cpu, bool optimizes,
                              const backend::RoutineLibraries& libraries, bool is_for_cluster) {
  const std::string hash = backend::sha256(ir::print(job));
  backend::Unit unit(job.name, cpu_or_default(cpu), false);
  generate(job,
           fmt::format("dsxc {} for {}{}{}, from IR with SHA-256 {}", DSXC_VERSION, cpu_or_default(cpu),
                       is_for_cluster ? " and MPI" : "", optimizes ? "" : " without optimisation", hash),
           unit, is_for_cluster);
  libraries.bind(job, unit.module());
  codegen::add_section(unit.module(), project::kManifestSection, project::to_json(manifest_of(job)));
  (optimizes && job.kind != ir::JobKind::sequence) ? unit.optimize() : unit.leave_unoptimized();
  return unit.object_file();
}

bool links_mpi(const ir::Job& job, const Request& request) {
  return request.is_for_cluster && job.kind != ir::JobKind::sequence;
}

void write_executable(const ir::Job& job, const Request& request, const backend::RoutineLibraries& libraries,
                      const std::string& stamp, const std::string& path) {
  const bool has_mpi = links_mpi(job, request);
  const bool is_dynamic =
      has_mpi || libraries.has_shared_library() || ir::sends_mail(job) || ir::uses_database(job);
  backend::link_executable(compile_to_object(job, request.cpu, request.optimizes, libraries, has_mpi),
                           job.kind == ir::JobKind::sequence ? backend::Program::sequence
                           : has_mpi                         ? backend::Program::cluster_job
                                                             : backend::Program::job,
                           is_dynamic ? backend::Linkage::dynamic : request.linkage, stamp, path,
                           libraries.linker_arguments());
}

int compile_and_run(const ir::Job& job, const std::string& cpu, const base::JobOptions& options,
                    bool optimizes) {
  const backend::LoadedJob loaded(compile_to_object(job, cpu_or_native(cpu), optimizes));
  return launch::run_job(deserialize_job({loaded.job().plan, loaded.job().plan_size}), loaded.job().pipelines,
                         options);
}

int run_while_optimizing(const ir::Job& job, const std::string& cpu, const base::JobOptions& options) {
  const backend::LoadedJob quick(compile_to_object(job, cpu_or_native(cpu), false));
  const JobSpec spec = deserialize_job({quick.job().plan, quick.job().plan_size});
  const auto count = std::ranges::count_if(
      spec.operators, [](const OperatorSpec& op) { return std::holds_alternative<PipelineSpec>(op.work); });
  std::vector<PipelineFunction> pipelines(quick.job().pipelines, quick.job().pipelines + count);

  auto unit = std::make_unique<backend::Unit>(job.name, cpu_or_native(cpu), false);
  generate(job, "", *unit);
  const backend::OptimizerThread optimizer(std::move(unit), pipelines, [&](const std::string& problem) {
    base::Log(job.name, options.logs_json).write(Level::notice, "the code stays unoptimised: " + problem);
  });
  const int status = launch::run_job(spec, pipelines.data(), options);
  if (optimizer.is_done()) return status;
  std::fflush(nullptr);
  std::quick_exit(status);
}

void add_printer(ir::Job& job, bool prints_header) {
  ir::WriteText write{std::string(io::kStandardStream)};
  std::string header;
  for (const ir::Field& field : job.links.back().fields) {
    const std::string delimiter = &field == &job.links.back().fields.back() ? "" : ",";
    write.format.fields.push_back({field,
                                   {.delimiter = delimiter,
                                    .null_text = "NULL",
                                    .time_pattern = syntax::Dialect().default_format(field.type)}});
    header += field.name + delimiter;
  }
  if (prints_header) write.format.header = header;
  job.operators.push_back({.name = "output",
                           .is_sequential = true,
                           .inputs = {{job.links.size() - 1}},
                           .core = std::move(write)});
}

}  // namespace dsxc::driver
