#include "runtime/io/text_source.h"

#include <algorithm>
#include <array>

#include "runtime/abi/packing.h"
#include "runtime/base/errors.h"

namespace dsxc::io {

using namespace exec;

std::shared_ptr<Batch> TextSource::block_of(std::string_view text, const Buffer& buffer) {
  cutter.note_other_line_ends(text);
  const Str whole{text.data(), text.size()};
  return std::make_shared<Batch>(
      Batch{.strings = {buffer}, .text = whole, .file_name = name, .file_number = number});
}

std::size_t TextSource::whole_records_in(std::uint64_t start, std::size_t size) const {
  std::array<char, kBlockBytes / 32> tail;
  const std::size_t looked_at = std::min(size, tail.size());
  const std::size_t lead = size - looked_at;
  if (file->read_at(start + lead, tail.data(), looked_at) < looked_at) return 0;
  return cutter.end_in({tail.data(), looked_at}, lead);
}

BatchPtr TextSource::read_block(std::uint64_t start, std::size_t size) {
  const Buffer buffer = allocate_buffer(size);
  if (file->read_at(start, buffer.get(), size) < size)
    throw JobError(file->path() + " became shorter while it was read");
  return block_of({buffer.get(), size}, buffer);
}

BatchPtr TextSource::place_of(std::uint64_t start, std::size_t size, bool ends_turn) const {
  const auto batch =
      make_text_batch(packing::pack(TextPlace{start, size, file->version(), cutter.has_noted_line_ends()}));
  batch->file_name = name;
  batch->file_number = number;
  batch->is_elsewhere = true;
  batch->ends_turn = ends_turn;
  return batch;
}

}  // namespace dsxc::io
