#pragma once

#include <memory>
#include <optional>

#include "runtime/abi/buffer.h"
#include "runtime/exec/batch.h"
#include "runtime/io/file.h"
#include "runtime/io/record_cutter.h"

namespace dsxc::io {

// A block, its output and its strings fit in a core's own cache.
inline constexpr std::size_t kBlockBytes = std::size_t{1} << 17;

inline bool is_standard_input(std::string_view path) {
  return path == kStandardStream || path == "/dev/stdin" || path == "/dev/fd/0" || path == "/proc/self/fd/0";
}

// Whole records of a file, for another rank to read.
struct TextPlace {
  std::uint64_t start = 0;
  std::size_t size = 0;
  std::string file_version;
  bool has_noted_line_ends = false;
};

// One file or command, while its blocks are read.
struct TextSource {
  RecordCutter cutter;
  Str name;
  std::int32_t number;
  std::optional<File> file;

  std::shared_ptr<exec::Batch> block_of(std::string_view text, const Buffer& buffer);

  // The rest are for a regular file. This one looks only at the last of so many bytes, and gives 0 if no
  // record ends there.
  std::size_t whole_records_in(std::uint64_t start, std::size_t size) const;
  exec::BatchPtr read_block(std::uint64_t start, std::size_t size);
  exec::BatchPtr place_of(std::uint64_t start, std::size_t size, bool ends_turn) const;
};

}  // namespace dsxc::io
