#include "compiler/driver/command_line.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <ranges>

#include "compiler/backend/install.h"
#include "compiler/backend/unit.h"
#include "compiler/driver/commands.h"
#include "compiler/driver/completion.h"
#include "compiler/support/text.h"
#include "compiler/support/warnings.h"
#include "runtime/base/errors.h"
#include "runtime/launch/command_line.h"

namespace dsxc::driver {
namespace {

template <class Value>
CLI::Option* add_choice(CLI::App& app, const char* name, Value& target,
                        const std::vector<std::pair<std::string, Value>>& choices, const char* help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const std::map<std::string, Value> values(choices.begin(), choices.end());
  return app
      .add_option_function<std::string>(
          name, [&target, values](const std::string& word) { target = values.at(word); }, help)
      ->type_name(fmt::format("{}", fmt::join(words, "|")))
      ->check(CLI::IsMember(words).description(""));
}

// Empty for a code that is known.
std::string unknown_warning(const std::string& code) {
  std::vector<std::string> codes(kMigrationWarnings.begin(), kMigrationWarnings.end());
  codes.insert(codes.end(), kOtherWarnings.begin(), kOtherWarnings.end());
  if (std::ranges::count(codes, code) > 0) return "";
  const std::string hint = suggestion(code, codes);
  return "no warning has the code '" + code + "'" +
         (hint.empty() ? fmt::format("; the codes are {}", fmt::join(codes, ", ")) : hint);
}

[[noreturn]] void become_dsjob(char** arguments) {
  const std::string path = backend::kit_folder().parent_path().parent_path() / "bin/dsjob";
  execv(path.c_str(), arguments);
  throw_file_error("start", path);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "dsxc " DSXC_VERSION);
    app_.require_subcommand(0, 1);
    add_build();
    add_run();
    add_check();
    add_test();
    add_emit();
    add_diff();
    add_list();
    add_eval();
    command("functions", "List the functions that a derivation can call", functions_command);
    add_dataset();
    add_compare();
    add_copybook();
    command("dsjob", "Run and inspect compiled jobs, as DataStage's dsjob does", nullptr);
    add_git();
    add_completion();
  }

  int run(int argc, char** argv) {
    // These words are another command line, so nothing in them is an option of this one.
    if (argc > 1 && argv[1] == std::string_view("complete")) {
      for (const std::string& word : completions(app_, {argv + 2, argv + argc})) std::cout << word << '\n';
      return 0;
    }
    if (argc > 1 && argv[1] == std::string_view("dsjob")) become_dsjob(argv + 1);
    if (const auto status = launch::parse_command_line(app_, argc, argv)) return *status;
    if (app_.get_subcommands().empty()) {
      std::cerr << app_.help();
      return kExitUsage;
    }
    const Command& chosen = commands_.at(app_.get_subcommands().front());
    if (!chosen) throw UsageError("dsjob must be the first argument");
    return chosen(request_);
  }

  int failure_status() const {
    return app_.got_subcommand("diff") || app_.got_subcommand("compare") ? kExitDiffTrouble : kExitFailed;
  }

 private:
  using Command = std::function<int(const Request&)>;

  void add_build() {
    CLI::App& build = add_defaults(
        add_no_optimize(add_cpu(compiling("build", "Write one executable for each job", build_command))));
    add_libraries(build);
    build.add_option("-o,--output", request_.output_folder, "The folder for the executables")
        ->type_name("DIR")
        ->required();
    add_choice(build, "--link", request_.linkage,
               {{"static", backend::Linkage::fully_static}, {"dynamic", backend::Linkage::dynamic}},
               "How to link the C library (default: static)");
    build.add_flag("--cluster", request_.is_for_cluster, "Link jobs with MPI, to run under mpiexec or srun");
    build.add_option("-j,--parallel", request_.workers, "Jobs to compile at once (default: all cores)")
        ->type_name("N")
        ->check(CLI::Range(1, base::kMaxThreads).description(""));
    build.add_flag("--prune", request_.prunes, "Remove the executables of jobs that are gone");
    build.add_flag("--quiet", request_.job.is_quiet, "Leave out progress and warnings");
  }

  void add_run() {
    CLI::App& run = add_libraries(
        add_no_optimize(add_cpu(compiling("run", "Compile a job in memory, and run it", run_command))));
    run.add_flag("--optimize-first", request_.optimizes_first, "Start only when the optimised code is ready")
        ->excludes("--no-optimize");
    run.add_option("--supplied", request_.supplied_folder,
                   "A folder with executables for the jobs that cannot be built")
        ->type_name("DIR")
        ->check(CLI::ExistingDirectory.description(""))
        ->group("Sequences");
    const auto own_options = std::ssize(run.get_options());
    launch::add_job_options(run, request_.job);
    launch::add_sequence_options(run, request_.sequence);
    pass_to_job(run, own_options);
  }

  // The options that were added last are the executable's too.
  void pass_to_job(CLI::App& app, std::ptrdiff_t own_options) {
    app.callback([this, &app, own_options] {
      for (const CLI::Option* option : app.get_options() | std::views::drop(own_options)) {
        for (const std::string& value : option->results()) {
          request_.job_arguments.push_back(option->get_name());
          if (option->get_expected_min() > 0) request_.job_arguments.push_back(value);
        }
      }
    });
  }

  void add_check() {
    CLI::App& check = add_defaults(
        compiling("check", "Say which jobs compile, and what holds up the others", check_command));
    check.callback([this] { request_.shows_migration_warnings = true; });
    add_format(check, {{"json", Format::json}, {"sarif", Format::sarif}});
  }

  void add_test() {
    CLI::App& test = add_libraries(
        compiling("test", "Run jobs on the rows that specs give, and check what comes out", test_command));
    test.get_option("exports")->description("Exports and .yaml specs, or folders of both")->type_name("PATH");
    test.add_option("--junit", request_.junit_path, "Also write the results as JUnit XML")->type_name("FILE");
    test.add_flag("--record", request_.records, "Save what comes out as what is expected");
    const auto own_options = std::ssize(test.get_options());
    add_defaults(test);
    launch::add_place_options(test, request_.job);
    pass_to_job(test, own_options);
  }

  void add_emit() {
    CLI::App& emit =
        add_defaults(add_cpu(compiling("emit", "Print a job's generated code, or draw it", emit_command)));
    add_choice(emit, "--as", request_.form,
               {{"ir", Form::ir},
                {"llvm", Form::llvm},
                {"asm", Form::assembly},
                {"plan", Form::plan},
                {"dot", Form::dot},
                {"svg", Form::svg}},
               "What to print (default: ir)");
    emit.add_flag("--all", request_.emits_all, "Print every job, container, routine and parameter set")
        ->excludes("--job");
  }

  void add_diff() {
    CLI::App& diff = command("diff", "Show what changed between two exports or folders", diff_command);
    diff.add_option("exports", request_.exports, "The old one, and the new")
        ->type_name("EXPORT")
        ->expected(2)
        ->required();
    add_defaults(add_engine(add_job(diff)));
    add_choice(diff, "--as", request_.form, {{"ir", Form::ir}, {"llvm", Form::llvm}},
               "What to compare (default: ir)");
    add_format(diff, {{"markdown", Format::markdown}, {"json", Format::json}});
    add_choice(diff, "--color", request_.colour,
               {{"auto", Colour::on_a_terminal}, {"always", Colour::always}, {"never", Colour::never}},
               "When to use colour (default: on a terminal)");
  }

  void add_list() {
    CLI::App& list = reading("list", "List a project's jobs or stages", list_command);
    list.add_flag("--stages", request_.lists_stages, "List each job's stages");
    list.add_option("--stage-type", request_.stage_type,
                    "List where this type is used, such as PxLookup or Lookup")
        ->type_name("TYPE");
    list.add_flag("--restartable", request_.lists_restartable, "Take only the sequences with checkpoints");
    add_format(list, {{"json", Format::json}});
  }

  void add_eval() {
    CLI::App& eval = command("eval", "Print the value of one derivation", eval_command);
    eval.add_option("expression", request_.expression, "The derivation");
    // One that starts with a minus looks like an unknown option.
    eval.allow_extras()->callback([this, &eval] {
      std::vector<std::string> others = eval.remaining();
      std::erase(others, "--");
      if (others.size() + eval.count("expression") != 1)
        throw CLI::ValidationError("eval takes one expression, in quotes");
      if (!others.empty()) request_.expression = others.front();
    });
    add_no_warn(eval);
    eval.add_option("--type", request_.type, "The column that takes it, such as decimal[10,2]")
        ->type_name("OSH_TYPE");
    eval.add_option("--input", request_.inputs, "A column for it to read; with no value, a null")
        ->type_name("NAME[:OSH_TYPE][=VALUE]")
        ->allow_extra_args(false);
  }

  void add_compare() {
    CLI::App& app = command("compare", "Compare the rows of two files or data sets", compare_command);
    CompareOptions& options = request_.compare;
    app.add_option("files", request_.exports, "Two delimited files or data sets")->expected(2)->required();
    const auto columns = [&](const char* name, std::vector<std::string>& values, const char* help) {
      app.add_option(name, values, help)->type_name("COLUMN")->allow_extra_args(false);
    };
    columns("--key", options.keys, "Pair the rows by this column, in any order");
    columns("--ignore", options.ignored, "Leave out this column");
    app.add_flag("--any-order", options.in_any_order, "Take the rows in any order");
    app.add_option("--tolerance", options.tolerance,
                   "How far numbers with a fraction may differ, relative to their size")
        ->check(CLI::NonNegativeNumber.description(""));
    app.add_option_function<std::string>(
           "--delimiter",
           [&options](const std::string& text) { options.delimiter = text == "tab" ? '\t' : text.front(); },
           "One character, or tab (default: a comma, with RFC 4180's quotes)")
        ->check([](const std::string& text) {
          return text.size() == 1 || text == "tab" ? "" : "expected one byte, or tab";
        });
    app.add_flag("!--no-header", options.has_header,
                 "The first line is a row, and columns are numbered from 1");
    app.add_option("--show", options.most_shown, "How many rows to show (default: 10)")->type_name("N");
    launch::add_memory_options(app, request_.job);
  }

  void add_dataset() {
    CLI::App& app = command("dataset", "Print, describe, copy or remove a data set", dataset_command);
    app.add_option("file", request_.path, "The data set")->required();
    const std::array actions = {
        app.add_flag("--info", request_.shows_info, "Check it, and print its columns and counts"),
        app.add_flag("--csv", request_.prints_csv, "Print its rows as an RFC 4180 file"),
        app.add_option("--copy-to", request_.copy_path, "Check it, and copy it to a new file")
            ->type_name("FILE"),
        app.add_flag("--remove", request_.removes, "Remove it, if it is a data set")};
    for (std::size_t i = 0; i < actions.size(); ++i) {
      for (std::size_t other = 0; other < i; ++other) actions[i]->excludes(actions[other]);
    }
  }

  void add_copybook() {
    CLI::App& app =
        command("copybook", "Print a job that reads a COBOL copybook's records", copybook_command);
    app.add_option("file", request_.path, "The copybook")->required();
    app.add_option("--charset", request_.character_set, "Of the records' text (default: IBM037)")
        ->type_name("NAME");
    add_choice(app, "--records", request_.record_type,
               {{"F", "F"}, {"V", "V"}, {"VB", "VB"}, {"VS", "VS"}, {"VBS", "VBS"}, {"VR", "VR"}},
               "The record type (default: F)");
    add_choice(app, "--floats", request_.has_hexadecimal_floats, {{"ibm", true}, {"ieee", false}},
               "Their form (default: ibm in EBCDIC)");
    app.add_option("--when", request_.record_tests, "How to tell one of several record types")
        ->type_name("RECORD.FIELD=VALUE")
        ->allow_extra_args(false);
  }

  void add_git() {
    command("git-setup", "Make git show a repository's exports as IR", git_setup_command)
        .add_option("folder", request_.path, "A folder in the repository (default: this one)")
        ->type_name("DIR");
    command("textconv", "Print a file as git shows it", textconv_command)
        .add_option("file", request_.path, "The file")
        ->required();
  }

  void add_completion() {
    CLI::App& completion = command("completion", "Print a shell's completion script", [this](const Request&) {
      std::cout << script_;
      return 0;
    });
    add_choice(completion, "shell", script_, {completion_scripts().begin(), completion_scripts().end()},
               "The shell")
        ->required();
  }

  CLI::App& command(const char* name, const char* help, Command function) {
    CLI::App* app = app_.add_subcommand(name, help);
    commands_[app] = std::move(function);
    return *app;
  }

  CLI::App& reading(const char* name, const char* help, Command function) {
    CLI::App& app = command(name, help, std::move(function));
    app.add_option("exports", request_.exports, "DSX, XML, ISX or .dsir files, or folders of them")
        ->type_name("EXPORT")
        ->required();
    return add_job(app);
  }

  CLI::App& compiling(const char* name, const char* help, Command function) {
    CLI::App& app = reading(name, help, std::move(function));
    add_csv(app);
    app.add_option("--schema", request_.schemas,
                   "Give the columns that a stage leaves open, as an osh schema or a copybook")
        ->type_name("STAGE=FILE")
        ->allow_extra_args(false);
    app.add_flag("--routines-thread-safe", request_.routines_are_thread_safe,
                 "Let several threads call parallel routines at once");
    add_no_warn(app);
    return add_engine(app);
  }

  void add_csv(CLI::App& app) {
    app.add_option("--csv", request_.csv_stages, "Make a source or a target an RFC 4180 file with a header")
        ->type_name("STAGE")
        ->allow_extra_args(false);
  }

  void add_no_warn(CLI::App& app) {
    app.add_option("--no-warn", request_.silenced_warnings, "Leave out the warnings with this code")
        ->type_name("CODE")
        ->allow_extra_args(false)
        ->check(unknown_warning);
  }

  CLI::App& add_libraries(CLI::App& app) {
    app.add_option("--routine-lib", request_.routine_libraries,
                   "An object file or library with parallel routines")
        ->type_name("FILE")
        ->allow_extra_args(false);
    return app;
  }

  CLI::App& add_job(CLI::App& app) {
    app.add_option("--job", request_.jobs, "Take only this job")->type_name("NAME")->allow_extra_args(false);
    return app;
  }

  CLI::App& add_engine(CLI::App& app) {
    add_choice(app, "--engine", request_.engine,
               {{"unix", lower::Engine::on_unix}, {"windows", lower::Engine::on_windows}},
               "Whose line ends to use (default: windows if the job's paths have drive letters)");
    return app;
  }

  CLI::App& add_cpu(CLI::App& app) {
    app.add_option("--cpu", request_.cpu, "The CPU to compile for, such as x86-64-v3 or native")
        ->type_name("NAME")
        ->check([](const std::string& name) {
          return backend::is_known_cpu(name) ? "" : "LLVM knows no x86-64 CPU '" + name + "'";
        });
    return app;
  }

  CLI::App& add_no_optimize(CLI::App& app) {
    app.add_flag_callback(
        "--no-optimize", [this] { request_.optimizes = false; },
        "Compile faster, to slower code with the same results");
    return app;
  }

  CLI::App& add_defaults(CLI::App& app) {
    launch::add_project_option(app, request_.job);
    launch::add_demote_option(app, request_.job);
    app.add_option("--param", request_.job.parameters, "Replace a parameter's default")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    return app;
  }

  // Each format besides text also has a flag of its name.
  void add_format(CLI::App& app, std::vector<std::pair<std::string, Format>> formats) {
    for (const auto& [name, format] : formats)
      app.add_flag_callback(
          "--" + name, [this, format] { request_.format = format; }, "The same as --format " + name);
    formats.emplace(formats.begin(), "text", Format::text);
    add_choice(app, "--format", request_.format, formats, "How to print it (default: text)");
  }

  CLI::App app_{"Compiles DataStage parallel jobs and sequences to native executables.", "dsxc"};
  Request request_;
  std::string script_;
  std::map<const CLI::App*, Command> commands_;
};

}  // namespace

int run_command_line(int argc, char** argv) {
  CommandLine command_line;
  try {
    const int status = command_line.run(argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const UsageError& error) {
    std::cerr << "dsxc: error: " << error.what() << '\n';
    return kExitUsage;
  } catch (const CompileError& error) {
    std::cerr << error.diagnostic.render();
  } catch (const std::bad_alloc&) {
    std::cerr << "dsxc: error: out of memory\n";
  } catch (const std::logic_error& error) {
    std::cerr << "dsxc: internal error: " << error.what() << '\n';
  } catch (const std::exception& error) {
    std::cerr << "dsxc: error: " << error.what() << '\n';
  }
  return command_line.failure_status();
}

}  // namespace dsxc::driver
