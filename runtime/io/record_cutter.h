#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>

#include "runtime/abi/plan.h"

namespace dsxc::io {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// Finds where one file's whole records end, and says where the file does not fit its format.
class RecordCutter {
 public:
  using Notify = std::function<void(const std::string& notice)>;

  RecordCutter(const ReadTextSpec& spec, std::string path, bool has_header, Notify notify)
      : spec_(spec),
        path_(std::move(path)),
        terminator_(spec.framing.accepts_bare_lf ? "\n" : spec.framing.terminator),
        has_header_(has_header),
        notify_(std::move(notify)) {}

  struct Cut {
    std::string_view records;
    std::string_view rest;       // it starts the next text
    std::size_t first_line = 0;  // set in the first
  };
  Cut cut(std::string_view text, bool has_ended);

  // Whether any block's end can be found from its last bytes alone, as `end_in` does.
  bool can_skip() const;
  // Where in the block a record ends, or 0. `tail` is the block from `offset` on.
  std::size_t end_in(std::string_view tail, std::size_t offset) const;
  // Any thread may call it.
  void note_other_line_ends(std::string_view records);
  bool has_noted_line_ends() const { return has_other_line_ends_; }
  void leave_line_ends_unnoted() { has_other_line_ends_ = true; }

 private:
  std::size_t first_line_size(std::string_view text) const;
  std::string_view skip_preamble(std::string_view text);
  void note_carriage_return(const char* which);
  std::size_t walk(std::string_view& text, bool has_ended);
  void check_unterminated(std::string_view rest) const;

  const ReadTextSpec& spec_;
  std::string path_;
  std::string terminator_;
  bool has_header_;
  Notify notify_;
  bool is_at_start_ = true;
  std::uint64_t records_walked_ = 0;
  std::atomic<bool> has_other_line_ends_ = false;
};

}  // namespace dsxc::io
