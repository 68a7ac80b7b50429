#include <algorithm>
#include <deque>
#include <optional>

#include "runtime/exchange/merge_order.h"
#include "runtime/exchange/operators.h"

namespace dsxc::exchange {
namespace {

using namespace exec;

// The last row of a batch.
struct Fence {
  bool is_end = false;  // of the input, and so above all rows
  std::string key;
  std::uint64_t place = 0;

  auto operator<=>(const Fence&) const = default;
};

// Each rank tells all the others the fence of every batch that it takes. All merge those in the same way, and
// so end a turn at the same fence without asking. No rank can then have a row below it that it has not taken.
class Cut final : public Operator {
 public:
  Cut(Wiring connections, CutSpec spec, Mail& mail)
      : Operator(std::move(connections)), spec_(std::move(spec)), mail_(mail), sides_(wiring.inputs.size()) {
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      sides_[i].order.key = input(i).index_of(spec_.keys[i]);
      if (!spec_.keeps_keys_whole) sides_[i].order.place = input(i).find(kPlaceColumn);
      for (int rank = 0; rank < mail.ranks(); ++rank)
        sequences_.push_back({&mail.box(topic_of(i), rank), rank == mail.rank() ? &sides_[i] : nullptr});
    }
  }

  Task claim() override {
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      if (!sides_[i].leaving.empty() && wiring.outputs[i]->has_room())
        return {.finish = [this, i] { put_out(i); }};
      if (can_take(i)) return {.finish = [this, i] { take(i); }};
    }
    if (has_finished_ || !has_put_all_out() || !std::ranges::all_of(sequences_, &Sequence::has_next))
      return {};
    return {.finish = [this] { pass_least_fence(); }};
  }

  bool is_done() const override { return has_finished_ && has_put_all_out(); }

 private:
  struct Side {
    MergeOrder order;
    BatchPtr untold;            // what is left of a batch that is longer than a turn
    std::deque<BatchPtr> told;  // one for each of this rank's fences that is still to be passed
    std::deque<BatchPtr> leaving;
    bool has_ended = false;
  };

  // One rank's fences of one input.
  struct Sequence {
    Mailbox* box;
    Side* own;
    std::optional<Fence> next;

    bool has_next() {
      if (!next && !box->empty()) next = box->take<Fence>();
      return next.has_value();
    }
  };

  Topic topic_of(std::size_t input) const { return spec_.topics + static_cast<Topic>(input); }

  bool has_put_all_out() const {
    return std::ranges::all_of(sides_, [](const Side& side) { return side.leaving.empty(); });
  }

  void put_out(std::size_t i) {
    wiring.outputs[i]->fill(wiring.outputs[i]->reserve(), {std::move(sides_[i].leaving.front())});
    sides_[i].leaving.pop_front();
  }

  bool can_take(std::size_t i) const {
    const Side& side = sides_[i];
    return !side.has_ended && side.told.size() < wiring.outputs[i]->window() &&
           (side.untold || wiring.inputs[i]->is_ready() || wiring.inputs[i]->has_ended());
  }

  void take(std::size_t i) {
    Side& side = sides_[i];
    side.has_ended = !side.untold && wiring.inputs[i]->has_ended();
    if (side.has_ended) return tell(i, {.is_end = true});
    const BatchPtr batch = side.untold ? std::exchange(side.untold, nullptr) : wiring.inputs[i]->take();
    if (batch->rows == 0) return;
    const std::size_t rows = std::min(batch->rows, spec_.size.most_rows());
    if (rows < batch->rows) side.untold = slice(*batch, input(i), rows, batch->rows - rows);
    side.told.push_back(rows < batch->rows ? slice(*batch, input(i), 0, rows) : batch);
    const auto [key, place] = side.order.of(*batch, rows - 1);
    tell(i, {false, std::string(key), place});
  }

  void tell(std::size_t input, const Fence& fence) {
    for (int rank = 0; rank < mail_.ranks(); ++rank) mail_.send(rank, topic_of(input), fence);
  }

  void pass_least_fence() {
    Sequence& least = *std::ranges::min_element(
        sequences_, {}, [](const Sequence& each) -> const Fence& { return *each.next; });
    if (least.next->is_end) {
      has_finished_ = true;
      do end_turn(*least.next);
      while (turns_ % mail_.ranks() != 0);
      return;
    }
    // Rows that are equal to the last fence have gone into this turn already.
    if (bytes_in_turn_ >= spec_.size.bytes && *least.next > passed_) end_turn(*least.next);
    passed_ = *std::exchange(least.next, std::nullopt);
    bytes_in_turn_ += kBatchBytes;
    if (!least.own) return;
    least.own->leaving.push_back(std::move(least.own->told.front()));
    least.own->told.pop_front();
  }

  void end_turn(const Fence& bound) {
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      Side& side = sides_[i];
      if (side.told.empty()) {
        side.leaving.push_back(make_turn_end(input(i)));
        continue;
      }
      BatchPtr& first = side.told.front();
      const std::size_t below = side.order.first_not_below(*first, 0, first->rows, {bound.key, bound.place});
      const auto last = std::make_shared<Batch>(*slice(*first, input(i), 0, below));
      last->ends_turn = true;
      side.leaving.push_back(last);
      first = slice(*first, input(i), below, first->rows - below);
    }
    bytes_in_turn_ = 0;
    ++turns_;
  }

  CutSpec spec_;
  Mail& mail_;
  std::vector<Side> sides_;
  std::vector<Sequence> sequences_;
  Fence passed_;
  std::size_t bytes_in_turn_ = 0;
  std::size_t turns_ = 0;
  bool has_finished_ = false;
};

}  // namespace

OperatorPtr make_cut(Wiring wiring, CutSpec spec, Mail& mail) {
  return std::make_unique<Cut>(std::move(wiring), std::move(spec), mail);
}

}  // namespace dsxc::exchange
