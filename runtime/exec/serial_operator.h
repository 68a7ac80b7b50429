#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include "runtime/exec/operator.h"

namespace dsxc::exec {

// An operator written as a sequence of steps. Steps run one at a time and in order; the bulk of the work
// goes into `emit_later` and `spawn`, which run on all threads.
class SerialOperator : public Operator {
 public:
  // The first step takes the first batch of the first input, if there is one.
  explicit SerialOperator(Wiring connections)
      : Operator(std::move(connections)), next_(wiring.inputs.empty() ? kAgain : read(0)) {}

  Task claim() final;
  bool is_done() const final { return next_.kind == Next::stop && pending_.empty() && spawned_.empty(); }
  std::size_t awaited_input() const final { return next_.index; }

 protected:
  // What the next step waits for.
  struct Next {
    enum Kind { input, nothing, spawned_work, stop };

    Kind kind;
    std::size_t index;
  };
  static constexpr Next read(std::size_t input) { return {Next::input, input}; }
  static constexpr Next kAgain{Next::nothing};
  static constexpr Next kAfterSpawnedWork{Next::spawned_work};
  static constexpr Next kStop{Next::stop};

  SerialOperator(Wiring connections, Next first) : Operator(std::move(connections)), next_(first) {}

  // `batch` is from the input that the last step asked for, and is null if that has ended or none was.
  virtual Next step(BatchPtr batch) = 0;

  // By turns, the end of a turn looks like the end of the input. Once the operator has stopped, this makes it
  // ready for the next.
  virtual Next restart() { return read(0); }
  // For an operator that has emitted all that it will for the batch.
  void pass_turn(const Batch& batch) {
    if (batch.ends_turn && !wiring.is_by_turns) emit(make_turn_end(output()));
  }

  void emit(BatchPtr batch) { emitted_.push_back({std::move(batch)}); }
  void emit_pieces(PieceMaker make) { emitted_.push_back({nullptr, std::move(make)}); }
  void emit_later(BatchMaker make) {
    emit_pieces([make = std::move(make)] { return Piece{make()}; });
  }
  void spawn(std::function<void()> work) { to_spawn_.push_back(std::move(work)); }

 private:
  Task claim_output();
  Task claim_step();
  void take_step(const BatchPtr& batch);

  // A step's own, until it finishes.
  std::vector<Piece> emitted_;
  std::vector<std::function<void()>> to_spawn_;

  Next next_;
  bool is_stepping_ = false;
  std::vector<bool> has_turn_ended_ = std::vector<bool>(wiring.inputs.size());
  std::deque<Piece> pending_;
  std::deque<std::function<void()>> spawned_;
  std::size_t spawned_running_ = 0;
};

}  // namespace dsxc::exec
