#include <algorithm>

#include "runtime/exchange/operators.h"
#include "runtime/exec/page.h"
#include "runtime/exec/serial_operator.h"

namespace dsxc::exchange {
namespace {

using namespace exec;

// Each turn comes from the next input and goes to the next output. One side has a single channel.
class TurnSwitch final : public Operator {
 public:
  using Operator::Operator;

  Task claim() override {
    if (!from().is_ready() || !to().has_room()) return {};
    return {.finish = [this] {
      const BatchPtr batch = from().take();
      to().fill(to().reserve(), {batch});
      if (batch->ends_turn) ++turn_;
    }};
  }

  bool is_done() const override { return from().has_ended(); }

 private:
  Channel& from() const { return *wiring.inputs[turn_ % wiring.inputs.size()]; }
  Channel& to() const { return *wiring.outputs[turn_ % wiring.outputs.size()]; }

  std::size_t turn_ = 0;
};

class TurnNumbers final : public SerialOperator {
 public:
  TurnNumbers(Wiring connections, const Mail& mail)
      : SerialOperator(std::move(connections)), turn_(mail.rank()), ranks_(mail.ranks()) {}

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return kStop;
    if (batch->rows > 0) {
      const auto numbered = make_batch(output(), batch->rows);
      numbered->share(output(), batch, input());
      numbered->columns.back() = numbered->allocate(output().columns.back(), batch->rows);
      std::fill_n(static_cast<std::uint64_t*>(numbered->columns.back().values), batch->rows, turn_);
      emit(numbered);
    }
    if (batch->ends_turn) turn_ += ranks_;
    return read(0);
  }

  std::uint64_t turn_;
  std::uint64_t ranks_;
};

class Compact final : public SerialOperator {
 public:
  using SerialOperator::SerialOperator;

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return kStop;
    if (batch->rows > 0) emit_later([this, batch] { return Page::pack(*batch, input()).unpack(); });
    return read(0);
  }
};

}  // namespace

OperatorPtr make_compaction(Wiring wiring) { return std::make_unique<Compact>(std::move(wiring)); }

OperatorPtr make_dispatch(Wiring wiring) { return std::make_unique<TurnSwitch>(std::move(wiring)); }

OperatorPtr make_interleave(Wiring wiring) { return std::make_unique<TurnSwitch>(std::move(wiring)); }

OperatorPtr make_turn_numbers(Wiring wiring, const Mail& mail) {
  return std::make_unique<TurnNumbers>(std::move(wiring), mail);
}

}  // namespace dsxc::exchange
