#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/backend/linker.h"
#include "compiler/lower/lower_job.h"
#include "runtime/base/options.h"

namespace dsxc::driver {

enum class Form { ir, llvm, assembly, plan, dot, svg };
enum class Format { text, json, markdown, sarif };
enum class Colour { on_a_terminal, always, never };

struct CompareOptions {
  std::vector<std::string> keys;
  std::vector<std::string> ignored;
  bool in_any_order = false;
  std::optional<double> tolerance;
  bool only_counts = false;
  char delimiter = ',';
  bool has_header = true;
  std::uint64_t most_shown = 10;
};

// The command line. Each command reads the members that it has options for.
struct Request {
  std::vector<std::string> exports;
  std::vector<std::string> jobs;
  std::vector<std::string> schemas;  // STAGE=FILE
  std::vector<std::string> csv_stages;
  lower::Engine engine = lower::Engine::detect;
  std::string cpu;
  bool optimizes = true;
  bool optimizes_first = false;
  std::vector<std::string> silenced_warnings;
  bool shows_migration_warnings = false;
  base::JobOptions job;
  base::SequenceRunOptions sequence;
  std::string supplied_folder;
  std::vector<std::string> job_arguments;  // the same options, as an executable would take them
  std::vector<std::string> routine_libraries;
  bool routines_are_thread_safe = false;

  std::string output_folder;
  backend::Linkage linkage = backend::Linkage::fully_static;
  bool is_for_cluster = false;
  int workers = 0;  // 0 takes every core
  bool prunes = false;

  Form form = Form::ir;
  Format format = Format::text;
  Colour colour = Colour::on_a_terminal;
  bool emits_all = false;

  bool lists_stages = false;
  std::string stage_type;
  bool lists_restartable = false;

  std::string expression;
  std::vector<std::string> inputs;
  std::string type;
  std::string path;

  bool shows_info = false;
  bool prints_csv = false;
  bool removes = false;
  std::string copy_path;
  CompareOptions compare;
  std::string junit_path;
  bool records = false;

  std::string character_set = "IBM037";
  std::string record_type = "F";
  std::optional<bool> has_hexadecimal_floats;
  std::vector<std::string> record_tests;  // RECORD.FIELD=VALUE
};

// Each gives the exit status.
int build_command(const Request& request);
int run_command(const Request& request);
int check_command(const Request& request);
int emit_command(const Request& request);
int diff_command(const Request& request);
int compare_command(const Request& request);
int test_command(const Request& request);
int list_command(const Request& request);
int eval_command(const Request& request);
int functions_command(const Request& request);
int dataset_command(const Request& request);
int copybook_command(const Request& request);
int git_setup_command(const Request& request);
int textconv_command(const Request& request);

// Throws JobError if the file is no data set.
std::vector<ir::Field> data_set_columns(const std::string& path);

// As with diff(1), whose 1 means "different".
inline constexpr int kExitDiffTrouble = 2;

}  // namespace dsxc::driver
