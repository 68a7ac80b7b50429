#include "runtime/launch/reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "runtime/base/machine.h"
#include "runtime/state/branches.h"

namespace dsxc::launch {
namespace {

std::string indented_prompt(const ParameterSpec& parameter) {
  return parameter.prompt.empty() ? "" : "\n      " + parameter.prompt;
}

std::string kind_of(const OperatorSpec& op) {
  const auto* pipeline = std::get_if<PipelineSpec>(&op.work);
  return (pipeline && pipeline->state_size > 0 ? "ordered " : "") + std::string(work_name(op.work));
}

double seconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }
double megabytes(std::uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

struct Totals {
  explicit Totals(const Outcome& outcome) {
    for (const exec::Usage& usage : outcome.usage) {
      busy_seconds += seconds(usage.busy_nanoseconds);
      serial_seconds = std::max(serial_seconds, seconds(usage.serial_nanoseconds));
      if (outcome.ranks.empty()) spilled_bytes += usage.spilled_bytes;
    }
    for (const RankFigures& rank : outcome.ranks) {
      busy_seconds += seconds(rank.exchange_nanoseconds);
      spilled_bytes += rank.spilled_bytes;
    }
  }

  double busy_seconds = 0;
  double serial_seconds = 0;  // the longest, since different operators' serial steps run side by side
  std::uint64_t spilled_bytes = 0;
};

std::uint64_t rows_of(const RankFigures& rank) {
  return std::reduce(rank.link_rows.begin(), rank.link_rows.end());
}

std::string rank_table(const std::vector<RankFigures>& ranks) {
  if (ranks.empty()) return "";
  std::string text = "rank  rows on links     bytes sent bytes received  busy s  host\n";
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    const RankFigures& rank = ranks[i];
    text += fmt::format("{:4}{:>15}{:>15}{:>15}{:8.2f}  {}\n", i, grouped_digits(rows_of(rank)),
                        grouped_digits(rank.sent_bytes), grouped_digits(rank.received_bytes),
                        seconds(rank.busy_nanoseconds), rank.host);
  }
  return text;
}

nlohmann::ordered_json rank_json(std::size_t number, const RankFigures& rank) {
  return {{"rank", number},
          {"host", rank.host},
          {"threads", rank.threads},
          {"partitions", rank.partitions},
          {"rows", rows_of(rank)},
          {"link_rows", rank.link_rows},
          {"sent_bytes", rank.sent_bytes},
          {"received_bytes", rank.received_bytes},
          {"spilled_bytes", rank.spilled_bytes},
          {"peak_bytes", rank.peak_bytes},
          {"busy_seconds", seconds(rank.busy_nanoseconds)},
          {"exchange_seconds", seconds(rank.exchange_nanoseconds)}};
}

}  // namespace

std::string parameter_help(const JobSpec& job) {
  if (job.parameters.empty()) return "The job has no parameters.";
  std::string text = "Parameters, set with --param NAME=VALUE:";
  for (const ParameterSpec& parameter : job.parameters) {
    text += fmt::format("\n  {}: {}", parameter.name, parameter_kind_name(parameter.kind));
    if (!parameter.choices.empty()) text += fmt::format(" ({})", fmt::join(parameter.choices, ", "));
    if (parameter.default_value) {
      text +=
          fmt::format(", {} \"{}\"", parameter.is_fixed ? "fixed at" : "default", *parameter.default_value);
    } else if (parameter.is_in_property || parameter.is_in_expression) {
      text += ", required";
    }
    text += indented_prompt(parameter);
  }
  for (const ValueFileSpec& file : job.value_files)
    text += fmt::format("\n  {}={}: value file", file.set, file.name);
  return text;
}

std::string grouped_digits(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

void print_description(const JobSpec& job, const base::Environment& environment) {
  std::string text =
      fmt::format("{} {}\nbuilt by {}\n", job.is_sequence ? "sequence" : "job", job.name, job.provenance);
  for (const ParameterSpec& parameter : job.parameters) {
    const std::optional<std::string> value = environment.parameters.find(parameter.name);
    const bool shows_value = value && parameter.kind != ParameterKind::secret;
    text += fmt::format("parameter {}: {}{}{}{}\n", parameter.name, parameter_kind_name(parameter.kind),
                        shows_value ? " = " + *value : "",
                        parameter.is_fixed ? " (fixed when compiled)"
                        : !value && (parameter.is_in_property || parameter.is_in_expression) ? " (required)"
                                                                                             : "",
                        indented_prompt(parameter));
  }
  for (const ValueFileSpec& file : job.value_files)
    text += fmt::format("value file {}={}\n", file.set, file.name);
  for (const auto& [name, value] : job.settings) text += fmt::format("compiled with {}={}\n", name, value);
  for (const OperatorSpec& op : job.operators) {
    for (const std::string& path : base::designed_paths(op.work))
      text += fmt::format("{} {}: {}\n", work_name(op.work), op.stage, path);
    if (const SessionSpec* session = base::session_of(op.work))
      text += fmt::format("{} {}: server {}\n", work_name(op.work), op.stage, session->server);
    std::vector<std::string> commands;
    if (const auto* read = std::get_if<ReadTextSpec>(&op.work))
      commands = read->commands.empty() ? std::vector{read->filter} : read->commands;
    if (const auto* write = std::get_if<WriteTextSpec>(&op.work)) commands = {write->command};
    for (const std::string& command : commands) {
      if (!command.empty()) text += fmt::format("command {}: {}\n", op.stage, command);
    }
  }
  for (const SchemaSpec& schema : job.schemas)
    text += fmt::format("schema {}: {}\n", schema.stage, schema.path);
  for (const auto& [when, spec] : {std::pair{"before", &job.before}, {"after", &job.after}}) {
    if (spec->is_set())
      text += fmt::format("{} {} the job: {}\n",
                          spec->routine.empty() ? "command" : "routine " + spec->routine, when, spec->text);
  }
  for (const std::string& code : job.demoted) text += fmt::format("demoted {}\n", code);
  fmt::print("{}", environment.log.without_secrets(text));
}

std::string describe_score(const JobSpec& job, const base::Environment& environment) {
  std::string text = fmt::format("Score of {}: nodes {}, threads {}", job.name, environment.default_nodes,
                                 environment.threads);
  for (const OperatorSpec& op : job.operators) text += fmt::format("\n  {}: {}", kind_of(op), op.stage);
  return text;
}

std::string summary_table(const JobSpec& job, const Outcome& outcome) {
  std::size_t name_width = 4;
  std::size_t rows_width = 4;
  for (std::size_t i = 0; i < job.links.size(); ++i) {
    name_width = std::max(name_width, job.links[i].name.size());
    rows_width = std::max(rows_width, grouped_digits(outcome.link_rows[i]).size());
  }
  std::string text = fmt::format("{:{}}  {:>{}}  stages\n", "link", name_width, "rows", rows_width);
  for (std::size_t i = 0; i < job.links.size(); ++i) {
    const LinkSpec& link = job.links[i];
    text += fmt::format("{:{}}  {:>{}}  {} -> {}\n", link.name, name_width,
                        grouped_digits(outcome.link_rows[i]), rows_width, link.from, link.to);
  }
  text += rank_table(outcome.ranks);
  if (const std::uint64_t spilled = Totals(outcome).spilled_bytes; spilled > 0)
    text += fmt::format("{} bytes went to scratch\n", grouped_digits(spilled));
  return text + fmt::format("{} finished{} in {:.2f} s", job.name,
                            outcome.status == "ok" ? "" : " with warnings", outcome.seconds);
}

std::string profile_table(const JobSpec& job, const Outcome& outcome) {
  std::string text = "  busy s  serial s        rows in   peak MB  scratch MB  work\n";
  for (std::size_t i = 0; i < job.operators.size(); ++i) {
    const exec::Usage& usage = outcome.usage[i];
    text += fmt::format("{:8.3f}{:10.3f}{:>15}{:10.1f}{:12.1f}  {}: {}{}\n", seconds(usage.busy_nanoseconds),
                        seconds(usage.serial_nanoseconds), usage.rows > 0 ? grouped_digits(usage.rows) : "",
                        megabytes(usage.peak_bytes), megabytes(usage.spilled_bytes),
                        kind_of(job.operators[i]), job.operators[i].stage,
                        outcome.places.empty() ? "" : fmt::format(" ({})", outcome.places[i]));
  }
  const Totals totals(outcome);
  return text + fmt::format("{:8.3f}{:10.3f}{:15}{:10.1f}{:12.1f}  whole job", totals.busy_seconds,
                            totals.serial_seconds, "", megabytes(base::peak_resident_memory()),
                            megabytes(totals.spilled_bytes));
}

std::string stats_json(const JobSpec& job, const Outcome& outcome) {
  using Json = nlohmann::ordered_json;
  Json links = Json::array();
  for (std::size_t i = 0; i < job.links.size(); ++i) {
    const LinkSpec& link = job.links[i];
    links.push_back(
        {{"name", link.name}, {"from", link.from}, {"to", link.to}, {"rows", outcome.link_rows[i]}});
  }
  const Totals totals(outcome);
  Json stats = {
      {"job", job.name},        {"status", outcome.status},   {"seconds", outcome.seconds},
      {"nodes", outcome.nodes}, {"threads", outcome.threads}, {"spilled_bytes", totals.spilled_bytes},
      {"links", links}};
  for (std::size_t i = 0; i < outcome.ranks.size(); ++i)
    stats["ranks"].push_back(rank_json(i, outcome.ranks[i]));
  if (!outcome.user_status.empty()) stats["user_status"] = outcome.user_status;
  if (const auto branches = state::reached_branches(); !branches.empty()) stats["branches"] = branches;
  if (outcome.shows_profile) {
    stats["busy_seconds"] = totals.busy_seconds;
    stats["serial_seconds"] = totals.serial_seconds;
    stats["peak_bytes"] = base::peak_resident_memory();
    for (std::size_t i = 0; i < job.operators.size(); ++i) {
      const exec::Usage& usage = outcome.usage[i];
      stats["profile"].push_back({{"work", kind_of(job.operators[i])},
                                  {"stages", job.operators[i].stage},
                                  {"busy_seconds", seconds(usage.busy_nanoseconds)},
                                  {"serial_seconds", seconds(usage.serial_nanoseconds)},
                                  {"rows", usage.rows.load()},
                                  {"peak_bytes", usage.peak_bytes.load()},
                                  {"spilled_bytes", usage.spilled_bytes.load()}});
      if (!outcome.places.empty()) stats["profile"].back()["place"] = outcome.places[i];
    }
  }
  return stats.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dsxc::launch
