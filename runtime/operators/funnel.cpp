#include "runtime/exec/gather.h"
#include "runtime/exec/serial_operator.h"
#include "runtime/operators/operators.h"
#include "runtime/operators/row_sort.h"

namespace dsxc::operators {
namespace {

using namespace exec;

class Sequence final : public SerialOperator {
 public:
  using SerialOperator::SerialOperator;

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return ++current_ < wiring.inputs.size() ? read(current_) : kStop;
    const auto passed = make_batch(output(), batch->rows);
    passed->share(output(), batch, input(current_));
    passed->ends_turn = batch->ends_turn;
    emit(passed);
    return read(current_);
  }

  std::size_t current_ = 0;
};

// Ties go to the earlier link. A step only finds how far each input can go before one's batch runs out.
class Merge final : public SerialOperator {
 public:
  Merge(Wiring connections, const FunnelSpec& spec)
      : SerialOperator(std::move(connections)),
        key_(input().index_of(spec.key)),
        inputs_(wiring.inputs.size()) {}

 private:
  struct Cursor {
    BatchPtr batch;
    std::span<const Str> keys;  // of the rows that are left
    bool has_ended = false;

    bool needs_rows() const { return !has_ended && keys.empty(); }
  };

  Next step(BatchPtr batch) override {
    inputs_[asked_] = {.has_ended = true};
    if (batch) {
      const auto alike = make_batch(input(), batch->rows);
      alike->share(input(), batch, input(asked_));
      inputs_[asked_] = {alike, {alike->values<Str>(key_), alike->rows}};
    }
    if (std::ranges::none_of(inputs_, &Cursor::needs_rows)) merge();
    asked_ = std::ranges::find_if(inputs_, &Cursor::needs_rows) - inputs_.begin();
    return asked_ < inputs_.size() ? read(asked_) : kStop;
  }

  Next restart() override {
    std::ranges::fill(inputs_, Cursor{});
    return read(asked_ = 0);
  }

  void merge() {
    const Cursor* first_to_end = nullptr;
    for (const Cursor& cursor : inputs_) {
      if (!cursor.has_ended && (!first_to_end || is_less(cursor.keys.back(), first_to_end->keys.back())))
        first_to_end = &cursor;
    }
    if (!first_to_end) return;
    const Str bound = first_to_end->keys.back();
    std::vector<BatchPtr> parts;
    for (Cursor& cursor : inputs_) {
      const auto end = &cursor <= first_to_end ? std::ranges::upper_bound(cursor.keys, bound, is_less)
                                               : std::ranges::lower_bound(cursor.keys, bound, is_less);
      const std::size_t rows = end - cursor.keys.begin();
      if (rows > 0)
        parts.push_back(slice(*cursor.batch, input(), cursor.batch->rows - cursor.keys.size(), rows));
      cursor.keys = cursor.keys.subspan(rows);
    }
    emit_later([this, parts = std::move(parts)] {
      std::vector<RowRef> refs;
      for (std::uint32_t part = 0; part < parts.size(); ++part) {
        for (std::uint32_t row = 0; row < parts[part]->rows; ++row) refs.push_back({part, row});
      }
      return gather(parts, input(), sorted_refs(parts, key_, refs), output());
    });
  }

  std::size_t key_;
  std::vector<Cursor> inputs_;
  std::size_t asked_ = 0;
};

}  // namespace

OperatorPtr make_operator(Wiring wiring, const FunnelSpec& spec) {
  if (spec.key.empty()) return std::make_unique<Sequence>(std::move(wiring));
  return std::make_unique<Merge>(std::move(wiring), spec);
}

}  // namespace dsxc::operators
