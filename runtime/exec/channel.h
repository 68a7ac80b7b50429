#pragma once

#include <cstddef>
#include <deque>
#include <utility>

#include "runtime/exec/shelf.h"
#include "runtime/exec/task.h"

namespace dsxc::exec {

// The chunks of one stream, in order. A producer reserves a place when it starts a chunk, and fills it
// whenever it is done. Only the scheduler's lock guards it.
class Channel {
 public:
  // The storehouse is the consumer's.
  Channel(const StreamSpec& stream, std::size_t capacity, const Storehouse& storehouse)
      : stream_(stream),
        window_(capacity),
        capacity_(capacity),
        shelf_(stream, storehouse),
        usage_(storehouse.usage) {}

  const StreamSpec& stream() const { return stream_; }
  std::size_t window() const { return window_; }

  bool has_room() const { return slots_.size() < capacity_ && reserved() - shelved_until() < 2 * window_; }
  std::size_t reserve() {
    slots_.emplace_back();
    return reserved() - 1;
  }
  void fill(std::size_t ticket, Piece piece) { slot(ticket) = std::move(piece); }
  void close() { is_closed_ = true; }

  bool is_ready() const { return !slots_.empty() && slots_.front().batch; }
  bool has_ended() const { return is_closed_ && slots_.empty(); }
  BatchPtr take() {
    BatchPtr batch = std::move(slots_.front().batch);
    usage_.rows += batch->rows;
    if (slots_.front().rest) return batch;
    slots_.pop_front();
    ++taken_;
    return batch;
  }

  // For a branch of a fork whose consumer is waiting for the other branch. All but the first few chunks then
  // wait on a shelf.
  void widen() { capacity_ *= 2; }
  // The work of making the rest of a piece, or of moving one to or from the shelf.
  Task claim();

  // In a cluster, where no rank sees a whole circle of waiting operators: whether widening it can end one.
  bool is_elastic = false;

 private:
  Piece& slot(std::size_t ticket) { return slots_[ticket - taken_]; }
  std::size_t reserved() const { return taken_ + slots_.size(); }
  std::size_t shelved_until() const { return std::max(next_to_shelve_, taken_); }

  const StreamSpec& stream_;
  std::size_t window_;  // how many chunks at the front stay in hand
  std::size_t capacity_;
  Shelf shelf_;
  Usage& usage_;
  std::deque<Piece> slots_;
  std::size_t taken_ = 0;
  std::size_t next_to_shelve_ = 0;
  bool is_closed_ = false;
};

}  // namespace dsxc::exec
