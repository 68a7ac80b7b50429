#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/base/environment.h"

namespace dsxc::exec {

// How much of its stream a chunk was.
struct ChunkExtent {
  std::optional<std::string> file_name;  // if it was text
  std::size_t first_line = 0;            // set in a file's first chunk
  std::size_t lines = 0;                 // or rows
  bool is_of_trigger = false;
  bool ends_turn = false;
};

// Whether the log will end the job when it gets to the report.
bool is_fatal(const Report& report, const base::Environment& environment);

// Logs what one pipeline's chunks report: the first examples in full, and at the end how many there were.
class ReportLog {
 public:
  ReportLog(const base::Environment& environment, const std::vector<std::string>& secret_sites,
            std::string stages)
      : environment_(environment), secret_sites_(secret_sites), stages_(std::move(stages)) {}

  // Takes the chunks in their order. An example's row counts lines. Throws JobError if the job must end.
  void add(const std::vector<Report>& reports, const ChunkExtent& extent);
  void summarize() const;

 private:
  // Gives how many of its examples are to be shown.
  std::size_t count(const Report& report);
  // What a message starts with, such as "orders.txt:12: ".
  std::string locate(const ChunkExtent& extent, std::size_t lines_before, Level level) const;
  void write(const Report& report, const std::string& example, const std::string& place) const;
  void say(Level level, Warning warning, const std::string& text) const;

  const base::Environment& environment_;
  const std::vector<std::string>& secret_sites_;
  std::string stages_;
  std::size_t next_line_ = 0;
  std::map<std::tuple<std::string, Level, Warning>, std::uint64_t> counts_;  // by site
  std::map<std::string, std::map<Cause, std::uint64_t>> rejects_;            // by stage
};

}  // namespace dsxc::exec
