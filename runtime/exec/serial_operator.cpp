#include "runtime/exec/serial_operator.h"

#include <algorithm>
#include <utility>

namespace dsxc::exec {

Task SerialOperator::claim() {
  if (!spawned_.empty()) {
    // Each has a chunk in hand, and the budget allows for no more than a channel holds.
    if (!wiring.outputs.empty() && spawned_running_ >= wiring.outputs.front()->window()) return {};
    Task task{std::move(spawned_.front()), [this] { --spawned_running_; }};
    spawned_.pop_front();
    ++spawned_running_;
    return task;
  }
  if (!std::ranges::all_of(wiring.outputs, &Channel::has_room)) return {};
  return pending_.empty() ? claim_step() : claim_output();
}

Task SerialOperator::claim_output() {
  const auto item = std::make_shared<Piece>(std::move(pending_.front()));
  pending_.pop_front();
  Channel* channel = wiring.outputs.front();
  Task task{
      .finish = [item, channel, ticket = channel->reserve()] { channel->fill(ticket, std::move(*item)); }};
  if (!item->batch) task.run = [item] { *item = std::exchange(item->rest, nullptr)(); };
  return task;
}

Task SerialOperator::claim_step() {
  if (is_stepping_ || next_.kind == Next::stop || (next_.kind == Next::spawned_work && spawned_running_ > 0))
    return {};
  BatchPtr batch;
  if (next_.kind == Next::input && !has_turn_ended_[next_.index] &&
      !wiring.inputs[next_.index]->has_ended()) {
    if (!wiring.inputs[next_.index]->is_ready()) return {};
    batch = wiring.inputs[next_.index]->take();
    has_turn_ended_[next_.index] = wiring.is_by_turns && batch->ends_turn;
  }
  is_stepping_ = true;
  return {[this, batch = std::move(batch)] { take_step(batch); },
          [this] {
            is_stepping_ = false;
            std::ranges::move(std::exchange(emitted_, {}), std::back_inserter(pending_));
            std::ranges::move(std::exchange(to_spawn_, {}), std::back_inserter(spawned_));
          },
          true};
}

void SerialOperator::take_step(const BatchPtr& batch) {
  next_ = step(batch);
  if (next_.kind != Next::stop || !wiring.is_by_turns || !has_turn_ended_.front()) return;
  emit(make_turn_end(output()));
  has_turn_ended_.assign(has_turn_ended_.size(), false);
  next_ = restart();
}

}  // namespace dsxc::exec
