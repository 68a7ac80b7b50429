#include <algorithm>

#include "runtime/exchange/merge_order.h"
#include "runtime/exchange/operators.h"
#include "runtime/exec/serial_operator.h"

namespace dsxc::exchange {
namespace {

using namespace exec;

// A step only finds how far each input can go, and any thread then merges that much. Rows of different inputs
// never tie.
class Merge final : public SerialOperator {
 public:
  Merge(Wiring connections, const std::string& key)
      : SerialOperator(std::move(connections)),
        order_{input().find(key), input().find(kPlaceColumn)},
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

  std::vector<BatchPtr> take_parts() {
    const std::size_t most = std::max(kBatchRows / cursors_.size(), kBatchRows / 16);
    const auto end_of = [&](const Cursor& cursor) { return cursor.row + std::min(most, cursor.left()); };
    const Cursor* first_to_end = nullptr;
    std::pair<std::string_view, std::uint64_t> bound;
    for (const Cursor& cursor : cursors_) {
      if (cursor.is_last && cursor.left() <= most) continue;
      const auto last = order_.of(*cursor.batch, end_of(cursor) - 1);
      if (!first_to_end || last < bound) std::tie(first_to_end, bound) = std::pair(&cursor, last);
    }
    std::vector<BatchPtr> parts;
    for (Cursor& cursor : cursors_) {
      if (cursor.left() == 0) continue;
      const std::size_t end = first_to_end && &cursor != first_to_end
                                  ? order_.first_not_below(*cursor.batch, cursor.row, end_of(cursor), bound)
                                  : end_of(cursor);
      if (end > cursor.row) parts.push_back(slice(*cursor.batch, input(), cursor.row, end - cursor.row));
      cursor.row = end;
    }
    return parts;
  }

  BatchPtr merged(const std::vector<BatchPtr>& parts) const {
    if (parts.size() > 1) return gather(parts, input(), order_.merge(parts), output());
    const auto batch = make_batch(output(), parts.front()->rows);
    batch->share(output(), parts.front(), input());
    return batch;
  }

  MergeOrder order_;
  std::vector<Cursor> cursors_;
  std::size_t asked_ = 0;
};

}  // namespace

OperatorPtr make_merge(Wiring wiring, const std::string& key) {
  return std::make_unique<Merge>(std::move(wiring), key);
}

}  // namespace dsxc::exchange
