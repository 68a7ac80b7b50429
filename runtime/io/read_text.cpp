#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/abi/buffer.h"
#include "runtime/base/errors.h"
#include "runtime/exec/record_scan.h"
#include "runtime/exec/serial_operator.h"
#include "runtime/io/blocks.h"
#include "runtime/io/command.h"
#include "runtime/io/operators.h"
#include "runtime/io/source_files.h"
#include "runtime/io/text_source.h"
#include "runtime/io/utf16.h"

namespace dsxc::io {
namespace {

using namespace exec;

// Cuts files, or the output of commands, into blocks of whole records. Finding and parsing the records is
// left to the pipeline.
class ReadText final : public SerialOperator {
 public:
  ReadText(Wiring connections, const ReadTextSpec& spec, SharedReading shared)
      : SerialOperator(std::move(connections)),
        spec_(spec),
        files_(list_source_files(wiring, spec)),
        turn_bytes_(shared.turn_bytes),
        notify_(std::move(shared.notify)),
        block_bytes_(turn_bytes_ > 0 ? std::min(turn_bytes_, kBlockBytes) : kBlockBytes) {
    if (!notify_) notify_ = [this](const std::string& notice) { log(Level::notice, notice); };
    // A parameter with no value stops the job before any row moves.
    wiring.environment.parameters.expand(spec.filter);
    if (!spec.first_records.empty()) limit_ = wiring.environment.parameters.row_count(spec.first_records);
  }

 private:
  void open_next() {
    const std::size_t index = next_file_++;
    auto& [path, number, opened] = files_[index];
    const bool is_first = index == 0 || !spec_.is_one_stream;
    if (is_first) records_left_ = limit_.value_or(SIZE_MAX);
    source_.reset(
        new TextSource{{spec_, path, spec_.skips_header && is_first, notify_}, names_.copy(path), number});
    if (spec_.utf16 != Utf16::none) decoder_.emplace(spec_.utf16, path);
    if (spec_.is_spanned) joiner_.emplace(path);
    if (spec_.commands.empty()) source_->file.emplace(opened ? std::move(*opened) : File::open_to_read(path));
    const std::optional<File>& file = source_->file;
    is_read_anywhere_ = file && file->is_regular() && !decoder_ && !joiner_ && !counts_records();
    // Such a name means another file to another process.
    is_shared_ = turn_bytes_ > 0 && !inherited_descriptor(path) && !is_standard_input(path);
    if (file && spec_.filter.empty()) return;
    const int input = file ? file->descriptor() : wiring.inputs.empty() ? Command::kNone : Command::kPipe;
    command_.emplace(wiring.environment, file ? spec_.filter : spec_.commands[index], "stage " + wiring.stage,
                     input, Command::kPipe);
  }

  bool counts_records() const { return spec_.numbers_records || limit_; }

  // A command that wants input has had the scheduler wait for it, so `input` is the next block or the end.
  Next step(BatchPtr input) override {
    if (!source_) {
      if (next_file_ == files_.size()) return kStop;
      open_next();
    }
    // Blocks have one size whenever a command writes, so that nothing depends on its timing.
    // They double within a long record, but only up to the limit.
    const std::size_t wanted = std::max(block_bytes_, std::min(rest_.size(), kMaxRecordBytes - rest_.size()));
    if (command_) {
      if (command_->wants_input()) input ? command_->give(input->text.view()) : command_->end_input();
      if (command_->serve(wanted)) read_block(wanted);
    } else if (!is_read_anywhere_ || !source_->cutter.can_skip() || !leave_block_to_others()) {
      read_block(wanted);
    }
    return command_ && command_->wants_input() ? read(0) : kAgain;
  }

  // Only looks for where the block ends, and gives whether it found that. Any thread or rank can then read
  // it.
  bool leave_block_to_others() {
    const File& file = *source_->file;
    const std::uint64_t start = lseek(file.descriptor(), 0, SEEK_CUR) - rest_.size();
    const std::size_t turn = is_shared_ ? source_->whole_records_in(start, turn_bytes_) : 0;
    const std::size_t size = turn > 0 ? turn : source_->whole_records_in(start, block_bytes_);
    if (size == 0) return false;
    lseek(file.descriptor(), static_cast<off_t>(start + size), SEEK_SET);
    rest_.clear();
    if (is_shared_) {
      emit(source_->place_of(start, size, turn > 0));
    } else {
      emit_later([source = source_, start, size] { return source->read_block(start, size); });
    }
    return true;
  }

  void read_block(std::size_t wanted) {
    try {
      cut_block(wanted);
    } catch (const std::bad_alloc&) {
      if (rest_.size() <= kBlockBytes) throw;
      throw JobError(
          fmt::format("out of memory: {} has a record of over {} MB, and the limit is {} MB; is its record "
                      "format the stage's?",
                      files_[next_file_ - 1].path, rest_.size() >> 20, kMaxRecordBytes >> 20));
    }
  }

  // Keeps what follows the last whole record for the next block.
  void cut_block(std::size_t wanted) {
    Buffer buffer = allocate_buffer(rest_.size() + wanted);
    char* out = std::ranges::copy(rest_, buffer.get()).out;
    const std::size_t count = command_ ? command_->read(out, wanted) : source_->file->read(out, wanted);
    const bool has_ended = count < wanted;
    const char* end = out + count;
    if (decoder_ || joiner_) {
      const std::string text =
          decoder_ ? decoder_->decode({out, count}, has_ended) : joiner_->join({out, count}, has_ended);
      buffer = allocate_buffer(rest_.size() + text.size());
      end = std::ranges::copy(text, std::ranges::copy(rest_, buffer.get()).out).out;
    }
    const auto [records, rest, first_line] = source_->cutter.cut({buffer.get(), end}, has_ended);
    rest_ = rest;
    if (!records.empty() || first_line > 0) {
      const auto batch = source_->block_of(records, buffer);
      batch->first_line = first_line;
      if (counts_records()) count_records(*batch);
      emit(batch);
    }
    if (!has_ended && records_left_ > 0) return;
    rest_.clear();
    command_.reset();
    source_.reset();
  }

  void count_records(Batch& batch) {
    batch.most_records = std::min(records_left_, scan_records(batch.text, spec_.framing).size());
    batch.first_record = std::exchange(records_read_, records_read_ + batch.most_records);
    records_left_ -= batch.most_records;
  }

  const ReadTextSpec& spec_;
  std::vector<SourceFile> files_;
  std::size_t turn_bytes_;
  RecordCutter::Notify notify_;
  std::size_t block_bytes_;
  std::size_t next_file_ = 0;
  std::optional<std::size_t> limit_;
  Context names_;
  std::shared_ptr<TextSource> source_;
  std::optional<Command> command_;
  std::optional<Utf16Decoder> decoder_;
  std::optional<SegmentJoiner> joiner_;
  bool is_read_anywhere_ = false;
  bool is_shared_ = false;
  std::string rest_;
  std::size_t records_left_ = 0;
  std::uint64_t records_read_ = 0;
};

}  // namespace

std::unique_ptr<Operator> make_operator(Wiring wiring, const ReadTextSpec& spec, SharedReading shared) {
  return std::make_unique<ReadText>(std::move(wiring), spec, std::move(shared));
}

}  // namespace dsxc::io
