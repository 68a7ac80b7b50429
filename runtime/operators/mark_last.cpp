#include <deque>

#include "runtime/exec/serial_operator.h"
#include "runtime/operators/keys.h"
#include "runtime/operators/operators.h"

namespace dsxc::operators {
namespace {

using namespace exec;

// A row's flag depends on the next row of its partition, so its batch is held back until that has come.
// Behind a partition that gets no more rows, the others wait on a shelf.
class MarkLast final : public SerialOperator {
 public:
  MarkLast(Wiring connections, const MarkLastSpec& spec)
      : SerialOperator(std::move(connections)),
        key_(input().find(spec.key)),
        partition_(spec.is_per_partition ? input().find(kPartitionColumn) : std::nullopt),
        flag_(output().find(spec.flag)),
        latest_(wiring.environment.nodes),
        shelf_(output(), wiring.storehouse) {}

 private:
  static constexpr std::size_t kMostInHand = 3;

  struct Held {
    BatchMaker fetch;
    std::size_t open_rows = 0;
    std::vector<std::size_t> not_last;  // as later batches have shown
  };

  struct OpenRow {
    Held* owner = nullptr;
    std::size_t row = 0;
    Str key = kEmptyStr;
    std::string key_bytes;
  };

  Next step(BatchPtr batch) override {
    if (batch && batch->rows > 0) mark(batch);
    if (batch && batch->ends_turn && !wiring.is_by_turns)
      held_.emplace_back([this] { return make_turn_end(output()); });
    for (; !held_.empty() && (!batch || held_.front().open_rows == 0); held_.pop_front()) {
      emit_later([this, held = std::move(held_.front())] {
        BatchPtr marked = held.fetch();
        for (const std::size_t row : held.not_last) {
          if (flag_) static_cast<std::uint8_t*>(marked->columns[*flag_].values)[row] = 0;
        }
        return marked;
      });
    }
    return batch ? read(0) : kStop;
  }

  Next restart() override {
    for (OpenRow& open : latest_) open.owner = nullptr;
    return read(0);
  }

  void mark(const BatchPtr& rows) {
    const auto batch = make_batch(output(), rows->rows);
    batch->share(output(), rows, input());
    auto* flags = static_cast<std::uint8_t*>(batch->allocate({.storage = Storage::u8}, rows->rows).values);
    if (flag_) batch->columns[*flag_] = {flags};
    Held& held = held_.emplace_back([batch] { return BatchPtr(batch); }, rows->rows);
    const Str* keys = key_ ? rows->values<Str>(*key_) : nullptr;
    const auto* partitions = partition_ ? rows->values<std::int32_t>(*partition_) : nullptr;
    for (std::size_t row = 0; row < rows->rows; ++row) {
      OpenRow& open = latest_[partitions ? partitions[row] : 0];
      const Str key = keys ? keys[row] : kEmptyStr;
      if (open.owner) {
        const bool was_last = !are_equal(open.key, key);
        if (open.owner == &held) {
          flags[open.row] = was_last;
        } else if (!was_last) {
          open.owner->not_last.push_back(open.row);
        }
        --open.owner->open_rows;
      }
      flags[row] = 1;
      std::tie(open.owner, open.row, open.key) = std::tuple(&held, row, key);
    }
    if (held_.size() <= kMostInHand) return;
    for (OpenRow& open : latest_) {
      if (open.owner == &held) open.key = copy_key(open.key, open.key_bytes);
    }
    held.fetch = shelf_.put(*batch);
  }

  std::optional<std::size_t> key_;
  std::optional<std::size_t> partition_;
  std::optional<std::size_t> flag_;
  std::vector<OpenRow> latest_;  // of each partition
  Shelf shelf_;
  std::deque<Held> held_;
};

}  // namespace

OperatorPtr make_operator(Wiring wiring, const MarkLastSpec& spec) {
  return std::make_unique<MarkLast>(std::move(wiring), spec);
}

}  // namespace dsxc::operators
