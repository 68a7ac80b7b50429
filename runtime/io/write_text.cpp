#include <optional>
#include <utility>

#include "runtime/base/errors.h"
#include "runtime/exec/serial_operator.h"
#include "runtime/io/blocks.h"
#include "runtime/io/command.h"
#include "runtime/io/operators.h"
#include "runtime/io/utf16.h"

namespace dsxc::io {
namespace {

using namespace exec;

// Linux takes writes to one file one at a time, and those of whole, aligned units in half the time.
constexpr std::size_t kWriteUnit = std::size_t{1} << 19;
constexpr std::size_t kMostUnwrittenParts = 32;

std::string mark_of(const WriteTextSpec& spec) { return spec.utf16 == Utf16::marked ? "\xFF\xFE" : ""; }

std::string header_of(const WriteTextSpec& spec, const std::string& name) {
  return mark_of(spec) +
         (spec.utf16 == Utf16::none ? spec.header : encode_utf16(spec.header, spec.utf16, name));
}

class WriteText final : public SerialOperator {
 public:
  WriteText(Wiring connections, const WriteTextSpec& spec, Targets& targets)
      : SerialOperator(std::move(connections)), spec_(spec), blocker_(spec.framing) {
    // A parameter with no value stops the job before any row moves.
    wiring.environment.parameters.expand(spec.command);
    name_ = spec.has_file ? path_of(wiring.environment, wiring.stage, spec) : "to the command";
    header_ = header_of(spec, name_);
    if (spec.has_file) target_ = &add_target(targets, name_, spec);
  }

 private:
  struct Bytes {
    std::string_view view;
    std::shared_ptr<const void> owner;
  };

  // With no batch, whatever was held back.
  Bytes bytes_of(const BatchPtr& batch) {
    const std::string_view text = batch ? batch->text.view() : "";
    if (spec_.utf16 == Utf16::none && !spec_.framing.has_blocks()) return {text, batch};
    const auto made = std::make_shared<std::string>(
        spec_.utf16 == Utf16::none ? blocker_.add(text, !batch) : encode_utf16(text, spec_.utf16, name_));
    return {*made, made};
  }

  Next step(BatchPtr batch) override {
    if (!spec_.command.empty()) return feed_command(batch);
    add({take_header()});
    add(bytes_of(batch));
    if (!batch || unwritten_.size() >= kMostUnwrittenParts || target_->place.empty()) write_all_but(0);
    return batch ? read(0) : kStop;
  }

  std::string_view take_header() {
    return std::exchange(has_started_, true) ? "" : std::string_view(header_);
  }

  void add(const Bytes& bytes) {
    if (bytes.view.empty()) return;
    unwritten_.push_back(bytes.view);
    owners_.push_back(bytes.owner);
    size_ += bytes.view.size();
    if (size_ % kWriteUnit < bytes.view.size()) write_all_but(size_ % kWriteUnit);
  }

  // What is left over is in the last part.
  void write_all_but(std::size_t left_over) {
    if (unwritten_.empty()) return;
    const std::string_view last = unwritten_.back();
    unwritten_.back().remove_suffix(left_over);
    target_->file().write(unwritten_);
    unwritten_ = {last.substr(last.size() - left_over)};
    owners_ = {owners_.back()};
  }

  Next feed_command(const BatchPtr& batch) {
    if (!command_) {
      command_.emplace(wiring.environment, spec_.command, "stage " + wiring.stage, Command::kPipe,
                       target_ ? target_->file().descriptor() : Command::kNone);
    }
    if (command_->wants_input()) {
      command_->give(take_header());
      command_->give(bytes_of(batch).view);
      if (!batch) command_->end_input();
    }
    return command_->serve() ? kStop : command_->wants_input() ? read(0) : kAgain;
  }

  const WriteTextSpec& spec_;
  Blocker blocker_;
  std::string name_;
  std::string header_;
  bool has_started_ = false;
  std::vector<std::string_view> unwritten_;
  Owners owners_;
  std::uint64_t size_ = 0;  // of all the text so far
  TargetFile* target_ = nullptr;
  std::optional<Command> command_;
};

}  // namespace

std::string path_of(const base::Environment& environment, const std::string& stage,
                    const WriteTextSpec& spec) {
  if (spec.file_count == 1) return environment.path(stage, spec.path);
  const std::vector<std::string> paths = environment.paths(stage, std::vector(spec.file_count, spec.path));
  if (paths.size() != spec.file_count)
    throw UsageError("stage " + stage + " writes " + std::to_string(spec.file_count) +
                     " files, so give --file once for each");
  return paths[spec.file_number];
}

TargetFile& add_target(Targets& targets, const std::string& path, const WriteTextSpec& spec) {
  // DataStage repeats the header when it appends, but a CSV file has one.
  const std::string preamble = spec.framing.kind == Framing::csv ? header_of(spec, path) : mark_of(spec);
  if (!preamble.empty() && spec.mode == WriteMode::append && !spec.command.empty())
    throw JobError("appending through a filter would repeat the header or byte order mark of " + path);
  return targets.add<TargetFile>(path, spec.mode, TargetFile::after_preamble(preamble));
}

std::unique_ptr<Operator> make_operator(Wiring wiring, const WriteTextSpec& spec, Targets& targets) {
  return std::make_unique<WriteText>(std::move(wiring), spec, targets);
}

}  // namespace dsxc::io
