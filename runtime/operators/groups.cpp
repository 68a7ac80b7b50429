#include "runtime/operators/groups.h"

#include "runtime/operators/group_parts.h"

namespace dsxc::operators {

using namespace exec;

namespace {

std::string part_name(const AggregateSpec& aggregate) { return "@@part of " + aggregate.result; }

}  // namespace

std::optional<StreamSpec> stream_of_parts(const GroupSpec& spec, const StreamSpec& output) {
  StreamSpec parts = output;
  for (const AggregateSpec& aggregate : spec.aggregates) {
    const auto result = output.find(aggregate.result);
    if (!result) continue;
    ColumnSpec& column = parts.columns[*result];
    if (aggregate.reduction > Reduction::max || column.storage == Storage::f32 ||
        column.storage == Storage::f64)
      return std::nullopt;
    const bool is_count = aggregate.reduction < Reduction::sum;
    column = {part_name(aggregate), aggregate.reduction == Reduction::sum ? Storage::bytes : column.storage,
              column.is_nullable || !is_count};
  }
  if (!parts.find(spec.key)) parts.columns.push_back({spec.key, Storage::bytes});
  return parts;
}

GroupFormat::GroupFormat(const GroupSpec& spec, const StreamSpec& input, const StreamSpec& output,
                         Scope scope)
    : output_(output), key_(input.index_of(spec.key)), rows_(input, spec.key, output) {
  for (const AggregateSpec& aggregate : spec.aggregates) {
    const auto result = output.find(scope == Scope::part ? part_name(aggregate) : aggregate.result);
    if (!result) continue;
    const auto argument = input.find(scope == Scope::combination ? part_name(aggregate) : aggregate.argument);
    const ColumnSpec& whole =
        scope == Scope::part && argument ? input.columns[*argument] : output.columns[*result];
    aggregates_.push_back(
        {make_accumulator(aggregate.reduction, whole.storage, scope), argument, *result, cells_size_});
    cells_size_ += aggregates_.back().accumulator->cell_size();
  }
}

BatchPtr GroupFormat::results(PickedRows groups) const {
  const auto batch = make_batch(output_, groups.rows.size());
  rows_.decode(groups.rows, output_, *batch);
  std::vector<char*> cells(batch->rows);
  std::ranges::transform(groups.rows, cells.begin(), [this](Row group) { return cells_of(group); });
  Context memory;
  for (const Aggregate& aggregate : aggregates_) {
    ColumnData& result = batch->columns[aggregate.result];
    result = batch->allocate(output_.columns[aggregate.result], batch->rows);
    aggregate.accumulator->write({cells, aggregate.offset}, result, memory);
  }
  batch->strings = std::move(groups.owners);
  std::ranges::move(memory.take_memory(), std::back_inserter(batch->strings));
  return batch;
}

Row GroupStore::Intake::start_group(std::uint32_t row) {
  const GroupFormat& format = store_.format_;
  if (!encoder_) encoder_.emplace(format.rows_, batch_);
  char* start = store_.allocate(encoder_->size(row, row + 1) + format.cells_size_);
  encoder_->write(row, start, format.cells_size_);
  return Row(start);
}

void GroupStore::Intake::flush() {
  const std::span cells(cells_.data(), std::exchange(count_, 0));
  for (const GroupFormat::Aggregate& aggregate : store_.format_.aggregates_) {
    aggregate.accumulator->add(aggregate.argument ? batch_.columns[*aggregate.argument] : ColumnData{},
                               rows_.data(), {cells, aggregate.offset}, store_.texts_);
  }
}

char* GroupStore::allocate(std::size_t size) {
  if (size > room_) {
    room_ = std::max(size, std::min(RowSpan::kBytes, 4 * arena_.size()));
    spans_.push_back({arena_.allocate(room_), 0, 0});
  }
  RowSpan& span = spans_.back();
  room_ -= size;
  ++size_;
  ++span.rows;
  return const_cast<char*>(span.start) + std::exchange(span.bytes, span.bytes + size);
}

Picker RunGroups::add(const BatchPtr& rows) {
  if (!rows) return store_ ? Picker([last = close_open()] { return last; }) : nullptr;
  const Str* keys = format_.keys(*rows);
  std::uint32_t first = 0;
  while (store_ && first < rows->rows && are_equal(keys[first], open_.key())) ++first;
  add_to_open(*rows, 0, first);
  if (first == rows->rows) return nullptr;
  PickedRows closed = close_open();
  std::uint32_t end = rows->rows - 1;
  while (end > first && are_equal(keys[end - 1], keys[end])) --end;
  add_to_open(*rows, end, rows->rows);

  return [&format = format_, closed = std::move(closed), rows, keys, first, end] {
    const auto store = std::make_shared<GroupStore>(format);
    PickedRows groups = closed;
    groups.owners.push_back(store);
    GroupStore::Intake intake(*store, *rows);
    for (std::uint32_t row = first; row < end; ++row) {
      if (row == first || !are_equal(keys[row], keys[row - 1]))
        groups.rows.push_back(intake.start_group(row));
      intake.add(row, groups.rows.back());
    }
    intake.flush();
    return groups;
  };
}

void RunGroups::add_to_open(const Batch& rows, std::uint32_t first, std::uint32_t end) {
  if (first == end) return;
  if (!store_) store_ = std::make_shared<GroupStore>(format_);
  GroupStore::Intake intake(*store_, rows);
  if (store_->size() == 0) open_ = intake.start_group(first);
  for (std::uint32_t row = first; row < end; ++row) intake.add(row, open_);
  intake.flush();
}

PickedRows RunGroups::close_open() {
  return store_ ? PickedRows{{open_}, {std::exchange(store_, nullptr)}} : PickedRows{};
}

void HashGroups::add(const HashedRows& part) {
  make_room(part.rows.size());
  const Str* keys = format_.keys(part.batch);
  GroupStore::Intake intake(store_, part.batch);
  table_.search(
      part.hashes, [&](std::size_t i) { return keys[part.rows[i]]; },
      [&](std::size_t i, std::uint32_t slot) {
        if (slot == RowTable::kNoSlot) slot = table_.add(part.hashes[i], intake.start_group(part.rows[i]));
        intake.add(part.rows[i], table_.row(slot));
      });
  intake.flush();
}

std::vector<std::uint32_t> HashGroups::add_to_known(const HashedRows& part) {
  const Str* keys = format_.keys(part.batch);
  std::vector<std::uint32_t> others;
  GroupStore::Intake intake(store_, part.batch);
  table_.search(
      part.hashes, [&](std::size_t i) { return keys[part.rows[i]]; },
      [&](std::size_t i, std::uint32_t slot) {
        slot == RowTable::kNoSlot ? others.push_back(part.rows[i])
                                  : intake.add(part.rows[i], table_.row(slot));
      });
  intake.flush();
  return others;
}

// The index is gone before it is built again, or the groups are sorted.
std::size_t HashGroups::bytes_with(std::size_t more) const {
  const std::size_t groups = store_.size() + more;
  return store_.bytes() + RowTable::bytes_for(groups > capacity_ ? 2 * groups : capacity_);
}

const std::vector<RowSpan>& HashGroups::finish() {
  table_ = RowTable(0);
  return store_.spans();
}

void HashGroups::make_room(std::size_t more) {
  if (store_.size() + more <= capacity_) return;
  capacity_ = 2 * (store_.size() + more);
  table_ = RowTable(capacity_);
  std::vector<Row> groups;
  std::vector<std::uint64_t> hashes;
  for (const RowSpan& span : store_.spans()) {
    groups.clear();
    span.append_to(groups);
    hashes.resize(groups.size());
    std::ranges::transform(groups, hashes.begin(), [](Row group) { return hash_key(group.key()); });
    table_.add(hashes, groups, std::vector<std::uint32_t>(groups.size()).data());
  }
}

}  // namespace dsxc::operators
