#include <algorithm>
#include <ranges>

#include "runtime/exchange/operators.h"
#include "runtime/exec/gather.h"
#include "runtime/exec/serial_operator.h"
#include "runtime/operators/keys.h"

namespace dsxc::exchange {
namespace {

using namespace exec;

// What orders a row. Rows of different inputs never tie.
struct Entry {
  std::uint64_t first_word;
  std::uint64_t place;
  const Str* key;
  RowRef ref;

  bool operator<(const Entry& other) const {
    if (first_word != other.first_word) return first_word < other.first_word;
    const int order = key->size > sizeof first_word ? operators::compare_keys(*key, *other.key) : 0;
    return order != 0 ? order < 0 : place < other.place;
  }
};

// A step only finds how far each input can go, and any thread then merges that much.
class Merge final : public SerialOperator {
 public:
  Merge(Wiring connections, const std::string& key)
      : SerialOperator(std::move(connections)),
        key_(input().find(key)),
        place_(input().find(kPlaceColumn)),
        cursors_(wiring.inputs.size()) {}

 private:
  struct Cursor {
    BatchPtr batch;
    std::size_t row = 0;
    bool is_last = false;  // of the turn

    std::size_t left() const { return batch ? batch->rows - row : 0; }
    bool needs_rows() const { return left() == 0 && !is_last; }
  };

  Next step(BatchPtr batch) override {
    cursors_[asked_] = {batch, 0, !batch || batch->ends_turn};
    for (;;) {
      asked_ = std::ranges::find_if(cursors_, &Cursor::needs_rows) - cursors_.begin();
      if (asked_ < cursors_.size()) return read(asked_);
      if (std::ranges::none_of(cursors_, &Cursor::left)) return kStop;
      emit_later([this, parts = take_parts()] { return merged(parts); });
    }
  }

  Next restart() override {
    std::ranges::fill(cursors_, Cursor{});
    return read(asked_ = 0);
  }

  Entry entry(const Batch& batch, std::uint32_t number, std::uint32_t row) const {
    const Str* key = key_ ? batch.values<Str>(*key_) + row : &kEmptyStr;
    return {operators::key_word(*key, 0),
            place_ ? batch.values<std::uint64_t>(*place_)[row] : 0,
            key,
            {number, row}};
  }

  std::vector<BatchPtr> take_parts() {
    const std::size_t most = std::max(kBatchRows / cursors_.size(), kBatchRows / 16);
    const Cursor* first_to_end = nullptr;
    Entry bound{};
    for (const Cursor& cursor : cursors_) {
      if (cursor.is_last && cursor.left() <= most) continue;
      const Entry last = entry(*cursor.batch, 0, cursor.row + std::min(most, cursor.left()) - 1);
      if (!first_to_end || last < bound) std::tie(first_to_end, bound) = std::pair(&cursor, last);
    }
    std::vector<BatchPtr> parts;
    for (Cursor& cursor : cursors_) {
      std::size_t count = std::min(most, cursor.left());
      if (first_to_end && &cursor != first_to_end) {
        const auto rows = std::views::iota(cursor.row, cursor.row + count);
        count = std::ranges::partition_point(
                    rows, [&](std::size_t row) { return entry(*cursor.batch, 0, row) < bound; }) -
                rows.begin();
      }
      if (count > 0)
        parts.push_back(slice(*cursor.batch, input(), std::exchange(cursor.row, cursor.row + count), count));
    }
    return parts;
  }

  BatchPtr merged(const std::vector<BatchPtr>& parts) const {
    if (parts.size() > 1) return gather(parts, input(), merged_refs(parts), output());
    const auto batch = make_batch(output(), parts.front()->rows);
    batch->share(output(), parts.front(), input());
    return batch;
  }

  std::vector<RowRef> merged_refs(const std::vector<BatchPtr>& parts) const {
    std::vector<std::size_t> starts = {0};
    for (const BatchPtr& part : parts) starts.push_back(starts.back() + part->rows);
    const std::size_t total = starts.back();
    const auto memory = std::make_unique_for_overwrite<Entry[]>(2 * total);
    Entry* from = memory.get();
    Entry* to = from + total;
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
      for (std::uint32_t row = 0; row < parts[i]->rows; ++row)
        from[starts[i] + row] = entry(*parts[i], i, row);
    }
    const auto start = [&](std::size_t part) { return starts[std::min(part, parts.size())]; };
    for (std::size_t width = 1; width < parts.size(); width *= 2, std::swap(from, to)) {
      for (std::size_t i = 0; i < parts.size(); i += 2 * width) {
        std::merge(from + start(i), from + start(i + width), from + start(i + width),
                   from + start(i + 2 * width), to + start(i));
      }
    }
    std::vector<RowRef> refs(total);
    std::ranges::transform(from, from + total, refs.begin(), &Entry::ref);
    return refs;
  }

  std::optional<std::size_t> key_;
  std::optional<std::size_t> place_;
  std::vector<Cursor> cursors_;
  std::size_t asked_ = 0;
};

}  // namespace

OperatorPtr make_merge(Wiring wiring, const std::string& key) {
  return std::make_unique<Merge>(std::move(wiring), key);
}

}  // namespace dsxc::exchange
