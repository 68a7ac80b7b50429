#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/abi/frame.h"
#include "runtime/abi/plan.h"

namespace dsxc::exec {

// How many rows an operator that makes its own batches puts in one. No result depends on it.
inline constexpr std::size_t kBatchRows = 4096;

// And about how many bytes, where it knows them.
inline constexpr std::size_t kBatchBytes = std::size_t{1} << 18;

// In a cluster, what puts rows that have gone to different ranks back in their order. It is a stream's last.
inline constexpr std::string_view kPlaceColumn = "@@place";

using Owners = std::vector<std::shared_ptr<const void>>;

// One chunk of a stream: rows in columns, or whole records of text.
struct Batch {
  std::size_t rows = 0;
  std::vector<ColumnData> columns;
  Owners arrays;
  Owners strings;  // what the string values point into; later batches share it

  Str text = kEmptyStr;
  Str file_name = kEmptyStr;
  std::int32_t file_number = 0;    // of a file set, the partition
  std::size_t first_line = 0;      // set in a file's first block
  std::uint64_t first_record = 0;  // among those of all files, if they are numbered
  std::size_t most_records = SIZE_MAX;

  // The ranks of a cluster take a stream in turns, of any number of batches.
  bool ends_turn = false;
  bool is_elsewhere = false;  // the text only says where in a file the rows are

  // Gives the batch a column with room for `capacity` rows.
  ColumnData allocate(const ColumnSpec& column, std::size_t capacity);
  // Fills the columns that `source` has too, by name, without copying.
  void share(const StreamSpec& own, const std::shared_ptr<const Batch>& source, const StreamSpec& of_source);

  template <class Value>
  const Value* values(std::size_t column) const {
    return static_cast<const Value*>(columns[column].values);
  }
};

using BatchPtr = std::shared_ptr<const Batch>;
// Work that gives a batch, for whichever thread is free.
using BatchMaker = std::function<BatchPtr()>;

// Where some work cannot know how many rows it will give: a batch, and the work for any that follow.
struct Piece {
  BatchPtr batch;
  std::function<Piece()> rest;
};
using PieceMaker = std::function<Piece()>;

// For each of a stream's columns, the one of that name in `source`.
std::vector<std::optional<std::size_t>> match_columns(const StreamSpec& stream, const StreamSpec& source);

// Some of the rows, without copying.
BatchPtr slice(const Batch& batch, const StreamSpec& stream, std::size_t first, std::size_t rows);

// With its columns still to be filled.
std::shared_ptr<Batch> make_batch(const StreamSpec& stream, std::size_t rows);

std::shared_ptr<Batch> make_text_batch(std::string_view text);

// One with no rows, that ends a turn.
BatchPtr make_turn_end(const StreamSpec& stream);

}  // namespace dsxc::exec
