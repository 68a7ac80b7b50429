#pragma once

#include "runtime/exchange/turn_size.h"
#include "runtime/exec/serial_operator.h"

namespace dsxc::exchange {

// An operator on one rank, whose output is in turns.
class Dealer : public exec::SerialOperator {
 public:
  Dealer(exec::Wiring connections, TurnSize size, int ranks)
      : SerialOperator(std::move(connections)), size_(size), ranks_(ranks) {}

 protected:
  void deal(const exec::BatchPtr& batch, std::size_t bytes);
  // With empty turns, so that what is dealt next goes there.
  void move_on_to(int rank);
  Next finish();
  TurnSize size() const { return size_; }

 private:
  void end_turn();

  TurnSize size_;
  int ranks_;
  int rank_ = 0;
  std::size_t bytes_in_turn_ = 0;
};

}  // namespace dsxc::exchange
