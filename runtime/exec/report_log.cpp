#include "runtime/exec/report_log.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/base/errors.h"

namespace dsxc::exec {
namespace {

struct CauseText {
  const char* name;
  const char* fix = nullptr;  // a cause that has one is the whole file's, and is shown once
};

CauseText describe(Cause cause) {
  switch (cause) {
    case Cause::null_value: return {"a null"};
    case Cause::too_few_fields: return {"too few fields"};
    case Cause::too_many_fields: return {"too many fields"};
    case Cause::short_record: return {"a record that is too short"};
    case Cause::text_after_quote: return {"text after a quote"};
    case Cause::too_long: return {"a value that is too long"};
    case Cause::blank_line: return {"a blank line", "remove the empty rows from the file"};
    case Cause::other_delimiter:
      return {"another delimiter", "save the file with the stage's delimiter, or change the stage's"};
    case Cause::header:
      return {"a header", "remove any title above the header, and set First Line is Column Names"};
    case Cause::doubled_quote:
      return {"a doubled quote",
              "DataStage cannot read a quote inside quotes, so compile with --csv for the stage"};
    case Cause::open_quote:
      return {"an open quote", "if the field holds a line break, compile with --csv for the stage"};
    case Cause::stray_cr:
      return {"a stray CR",
              "save the file with the stage's line ends, or change the stage's record delimiter"};
    case Cause::decimal_separator:
      return {
          "another decimal separator",
          "save numbers with the stage's decimal separator and none for thousands, or change the stage's"};
    case Cause::date_spelling:
      return {"another date format", "save dates and times in the stage's format, or change the stage's"};
    default: return {"an invalid value"};
  }
}

Warning warning_for(Cause cause) {
  switch (cause) {
    case Cause::none: return Warning::bad_value;
    case Cause::user_message: return Warning::user_warning;
    case Cause::unmatched_row: return Warning::unmatched_row;
    case Cause::duplicate_key: return Warning::duplicate_key;
    case Cause::long_loop: return Warning::long_loop;
    case Cause::cut_value: return Warning::cut_value;
    case Cause::null_value: return Warning::null_row;
    default: return Warning::rejected_row;
  }
}

// "stage Clean", of "stage Clean, column city".
std::string stage_of(std::string_view site) { return std::string(site.substr(0, site.find(','))); }

}  // namespace

bool is_fatal(const Report& report, const base::Environment& environment) {
  return report.level == Level::fatal || (environment.is_strict && report.cause >= Cause::cut_value);
}

std::size_t ReportLog::count(const Report& report) {
  if (report.level == Level::output) return report.examples.size();
  if (report.cause > Cause::cut_value && report.level != Level::fatal) {
    const std::uint64_t total = rejects_[stage_of(report.site)][report.cause] += report.count;
    if (describe(report.cause).fix) return total == report.count;
  }
  std::uint64_t& count = counts_[{report.site, report.level, warning_for(report.cause)}];
  const std::uint64_t room = Context::kExamplesPerSite - std::min(count, Context::kExamplesPerSite);
  count += report.count;
  return std::min(room, report.examples.size());
}

std::string ReportLog::locate(const ChunkExtent& extent, std::size_t lines_before, Level level) const {
  const std::size_t line = next_line_ + lines_before;
  if (extent.file_name) return *extent.file_name + ':' + std::to_string(line) + ": ";
  if (level != Level::fatal || extent.is_of_trigger) return "";
  return "row " + std::to_string(line + 1) + " of " + stages_.substr(0, stages_.find(',')) + ": ";
}

void ReportLog::add(const std::vector<Report>& reports, const ChunkExtent& extent) {
  if (extent.first_line > 0) next_line_ = extent.first_line;
  std::vector<std::pair<const Report::Example*, const Report*>> lines;
  std::uint64_t unshown_warnings = 0;
  for (const Report& report : reports) {
    const std::size_t shown = count(report);
    for (std::size_t i = 0; i < shown; ++i) lines.emplace_back(&report.examples[i], &report);
    if (report.level == Level::warning && !environment_.log.demotes(warning_for(report.cause)))
      unshown_warnings += report.count - shown;
  }
  std::ranges::sort(lines, {}, [](const auto& line) { return line.first->sequence; });
  for (const auto& [example, report] : lines)
    write(*report, example->text, locate(extent, example->row, report->level));
  next_line_ += extent.lines;
  environment_.log.count_unshown_warnings(unshown_warnings);
  environment_.expect_fewer_warnings();
}

void ReportLog::write(const Report& report, const std::string& example, const std::string& place) const {
  const bool is_secret = std::ranges::count(secret_sites_, report.site) > 0;
  if (report.cause == Cause::user_status && !is_secret) return environment_.log.set_user_status(example);
  std::string text =
      is_secret ? "the message is withheld, since an encrypted parameter is involved" : example;
  if (is_secret || report.level != Level::output) text.insert(0, place + report.site + ": ");
  if (const char* fix = describe(report.cause).fix) text += std::string("; ") + fix;
  if (report.level == Level::fatal) throw JobError(text);
  say(report.level, warning_for(report.cause), text);
  if (is_fatal(report, environment_))
    throw JobError(std::string("--strict allows no ") +
                   (report.cause == Cause::cut_value ? "cut value" : "rejected row"));
  environment_.expect_fewer_warnings();
}

void ReportLog::say(Level level, Warning warning, const std::string& text) const {
  level == Level::warning ? environment_.log.warn(warning, text) : environment_.log.write(level, text);
}

void ReportLog::summarize() const {
  for (const auto& [origin, count] : counts_) {
    const auto& [site, level, warning] = origin;
    if (count > Context::kExamplesPerSite && level != Level::fatal)
      say(level, warning,
          fmt::format("{}: {} more like those above", site, count - Context::kExamplesPerSite));
  }
  for (const auto& [stage, rejects] : rejects_) {
    std::uint64_t total = 0;
    std::string list;
    for (const auto& [cause, count] : rejects) {
      total += count;
      list += fmt::format("{} {} for {}", list.empty() ? ":" : ",", count, describe(cause).name);
    }
    if (total > 1)
      environment_.log.write(Level::notice, fmt::format("{}: {} rows were rejected{}", stage, total, list));
  }
}

}  // namespace dsxc::exec
