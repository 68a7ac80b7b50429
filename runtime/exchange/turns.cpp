#include <algorithm>

#include "runtime/exchange/operators.h"
#include "runtime/exec/page.h"
#include "runtime/exec/serial_operator.h"

namespace dsxc::exchange {
namespace {

using namespace exec;

class Dispatch final : public Operator {
 public:
  using Operator::Operator;

  Task claim() override {
    if (!wiring.inputs.front()->is_ready() || !wiring.outputs[current_]->has_room()) return {};
    return {.finish = [this] {
      const BatchPtr batch = wiring.inputs.front()->take();
      Channel& output = *wiring.outputs[current_];
      output.fill(output.reserve(), {batch});
      if (batch->ends_turn) current_ = (current_ + 1) % wiring.outputs.size();
    }};
  }

  bool is_done() const override { return wiring.inputs.front()->has_ended(); }

 private:
  std::size_t current_ = 0;
};

class Interleave final : public Operator {
 public:
  using Operator::Operator;

  Task claim() override {
    if (!wiring.inputs[current_]->is_ready() || !wiring.outputs.front()->has_room()) return {};
    return {.finish = [this] {
      const BatchPtr batch = wiring.inputs[current_]->take();
      Channel& output = *wiring.outputs.front();
      output.fill(output.reserve(), {batch});
      if (batch->ends_turn) current_ = (current_ + 1) % wiring.inputs.size();
    }};
  }

  bool is_done() const override { return wiring.inputs[current_]->has_ended(); }

 private:
  std::size_t current_ = 0;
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

OperatorPtr make_dispatch(Wiring wiring) { return std::make_unique<Dispatch>(std::move(wiring)); }

OperatorPtr make_interleave(Wiring wiring) { return std::make_unique<Interleave>(std::move(wiring)); }

OperatorPtr make_turn_numbers(Wiring wiring, const Mail& mail) {
  return std::make_unique<TurnNumbers>(std::move(wiring), mail);
}

}  // namespace dsxc::exchange
