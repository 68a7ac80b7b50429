#include "runtime/exec/batch.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/abi/buffer.h"

namespace dsxc::exec {

ColumnData Batch::allocate(const ColumnSpec& column, std::size_t capacity) {
  const std::size_t value_bytes = capacity * storage_size(column.storage);
  const Buffer buffer = allocate_buffer(value_bytes + (column.is_nullable ? capacity : 0));
  arrays.push_back(buffer);
  return {buffer.get(),
          column.is_nullable ? reinterpret_cast<std::uint8_t*>(buffer.get() + value_bytes) : nullptr};
}

void Batch::share(const StreamSpec& own, const BatchPtr& source, const StreamSpec& of_source) {
  const auto matches = match_columns(own, of_source);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (const auto found = matches[i]) columns[i] = source->columns[*found];
  }
  arrays.push_back(source);
  strings.insert(strings.end(), source->strings.begin(), source->strings.end());
}

std::vector<std::optional<std::size_t>> match_columns(const StreamSpec& stream, const StreamSpec& source) {
  std::unordered_map<std::string_view, std::size_t> places(source.columns.size());
  for (std::size_t i = 0; i < source.columns.size(); ++i) places.emplace(source.columns[i].name, i);
  std::vector<std::optional<std::size_t>> matches(stream.columns.size());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (const auto found = places.find(stream.columns[i].name); found != places.end())
      matches[i] = found->second;
  }
  return matches;
}

BatchPtr slice(const Batch& batch, const StreamSpec& stream, std::size_t first, std::size_t rows) {
  const auto part = std::make_shared<Batch>(batch);
  part->rows = rows;
  part->ends_turn &= first + rows == batch.rows;
  for (std::size_t i = 0; i < part->columns.size(); ++i) {
    ColumnData& column = part->columns[i];
    column.values = static_cast<char*>(column.values) + first * storage_size(stream.columns[i].storage);
    if (column.nulls) column.nulls += first;
  }
  return part;
}

std::shared_ptr<Batch> make_batch(const StreamSpec& stream, std::size_t rows) {
  auto batch = std::make_shared<Batch>();
  batch->rows = rows;
  batch->columns.resize(stream.columns.size());
  return batch;
}

std::shared_ptr<Batch> make_text_batch(std::string_view text) {
  const Buffer bytes = allocate_buffer(text.size());
  std::ranges::copy(text, bytes.get());
  return std::make_shared<Batch>(Batch{.strings = {bytes}, .text = {bytes.get(), text.size()}});
}

BatchPtr make_turn_end(const StreamSpec& stream) {
  const auto batch = make_batch(stream, 0);
  for (std::size_t i = 0; i < stream.columns.size(); ++i)
    batch->columns[i] = batch->allocate(stream.columns[i], 0);
  batch->ends_turn = true;
  return batch;
}

}  // namespace dsxc::exec
