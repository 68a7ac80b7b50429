#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/context.h"
#include "runtime/abi/warning_codes.h"

namespace dsxc::base {

// A job's log, on standard error.
class Log {
 public:
  Log(std::string job, bool is_json) : job_(std::move(job)), is_json_(is_json) {}

  // `stats` is a JSON object, which only a JSON log shows.
  void write(Level level, std::string_view text, std::string_view stats = "");
  // A notice, if its code is demoted.
  void warn(Warning warning, std::string_view text);
  // For a job that this one runs. Its warnings are not this one's.
  void relay(const std::string& job, Level level, std::string_view text, std::string_view code);
  // A line on a terminal that the next one replaces.
  void show_status(std::string_view text);
  // The listener gets each of the job's own messages too.
  void listen(std::function<void(Level, const std::string&)> listener) { listener_ = std::move(listener); }

  // For a process whose messages another one writes too.
  void mute() { is_muted_ = true; }

  void demote(const std::string& code) { demoted_.insert(code); }
  bool demotes(Warning warning) const { return demoted_.contains(code_of(warning)); }

  // For a secret that is part of a path or a count: no message shows it from now on.
  void hide(const std::string& secret);
  std::string without_secrets(std::string_view text) const;
  bool has_secret(std::string_view text) const;

  // Those that are only counted count too.
  std::uint64_t warnings() const { return warnings_; }
  void count_unshown_warnings(std::uint64_t count) { warnings_ += count; }

  // What a stage has done for good, which the log says only if the job fails. It replaces an earlier note.
  void note_for_failure(const std::string& stage, std::string text);
  void write_failure_notes();

  void set_user_status(std::string_view status);
  std::string user_status() const;

 private:
  struct Message {
    const std::string& job;
    Level level;
    std::string_view text;
    std::string_view code = {};
    std::string_view stats = {};
    bool is_relayed = false;
  };

  void write(const Message& message);
  static std::string json_line(const Message& message, const std::string& text);
  static std::string text_line(const Message& message, const std::string& text);
  void put(std::string line, bool is_status);

  std::string job_;
  bool is_json_;
  bool is_muted_ = false;
  std::vector<std::string> secrets_;
  std::set<std::string, std::less<>> demoted_;
  std::function<void(Level, const std::string&)> listener_;
  std::string user_status_;
  std::map<std::string, std::string> failure_notes_;
  mutable std::mutex mutex_;
  std::atomic<std::uint64_t> warnings_ = 0;
  bool shows_status_ = false;
};

// A message as a log's text has it, with the code of a warning after it.
std::string with_code(std::string text, std::string_view code);

}  // namespace dsxc::base
