#include "runtime/exchange/dealer.h"

#include "runtime/exchange/operators.h"

namespace dsxc::exchange {

using namespace exec;

void Dealer::deal(const BatchPtr& batch, std::size_t bytes) {
  bytes_in_turn_ += bytes;
  if (!batch->ends_turn && bytes_in_turn_ < size_.bytes) return emit(batch);
  const auto last = std::make_shared<Batch>(*batch);
  last->ends_turn = true;
  emit(last);
  end_turn();
}

void Dealer::end_turn() {
  bytes_in_turn_ = 0;
  rank_ = (rank_ + 1) % ranks_;
}

void Dealer::move_on_to(int rank) {
  for (; rank_ != rank % ranks_; end_turn()) emit(make_turn_end(output()));
}

SerialOperator::Next Dealer::finish() {
  if (bytes_in_turn_ > 0) move_on_to(rank_ + 1);
  move_on_to(kLeader);
  return kStop;
}

namespace {

class StreamDealer final : public Dealer {
 public:
  using Dealer::Dealer;

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return finish();
    if (input().is_text) deal(batch, std::max(batch->text.size, kBatchBytes / 2));
    for (std::size_t first = 0, rows = 0; first < batch->rows; first += rows) {
      rows = std::min(size().most_rows(), batch->rows - first);
      deal(slice(*batch, input(), first, rows), kBatchBytes);
    }
    return read(0);
  }
};

}  // namespace

OperatorPtr make_dealer(Wiring wiring, TurnSize size, int ranks) {
  return std::make_unique<StreamDealer>(std::move(wiring), size, ranks);
}

}  // namespace dsxc::exchange
