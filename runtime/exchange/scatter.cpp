#include <algorithm>
#include <functional>

#include "runtime/exchange/operators.h"
#include "runtime/exec/gather.h"
#include "runtime/operators/row_table.h"

namespace dsxc::exchange {
namespace {

using namespace exec;

// A rank's tables must still spread the keys that it gets.
constexpr std::uint64_t kRankSeed = 0x72616E6B;

class Scatter final : public Operator {
 public:
  // Gives the rank of each row.
  using Router = std::function<void(const Batch& batch, std::uint16_t* ranks)>;

  Scatter(Wiring connections, Router route) : Operator(std::move(connections)), route_(std::move(route)) {}

  Task claim() override {
    if (!is_whole()) {
      if (!wiring.inputs.front()->is_ready()) return {};
      return {.finish = [this] { taken_.push_back(wiring.inputs.front()->take()); }};
    }
    if (!std::ranges::all_of(wiring.outputs, &Channel::has_room)) return {};
    const auto lot = std::make_shared<Lot>(std::exchange(taken_, {}), rows_in_turn_);
    for (const BatchPtr& batch : lot->batches)
      rows_in_turn_ = batch->ends_turn ? 0 : rows_in_turn_ + batch->rows;
    for (Channel* output : wiring.outputs) lot->tickets.push_back(output->reserve());
    return {[this, lot] { split(*lot); },
            [this, lot] {
              for (std::size_t i = 0; i < lot->shares.size(); ++i)
                wiring.outputs[i]->fill(lot->tickets[i], {lot->shares[i]});
            }};
  }

  // No row follows the last turn.
  bool is_done() const override { return wiring.inputs.front()->has_ended() && !is_whole(); }

 private:
  // So many batches that each rank's share is worth a message.
  struct Lot {
    std::vector<BatchPtr> batches;
    std::uint64_t first_place;
    std::vector<std::size_t> tickets;
    std::vector<BatchPtr> shares;
  };

  bool is_whole() const {
    return !taken_.empty() &&
           (taken_.back()->ends_turn || taken_.size() == (route_ ? wiring.outputs.size() : 1));
  }

  void split(Lot& lot) const {
    const std::vector<BatchPtr> batches = std::exchange(lot.batches, {});
    if (!route_) return lot.shares.assign(wiring.outputs.size(), batches.front());
    std::vector<std::vector<RowRef>> refs(wiring.outputs.size());
    std::vector<std::uint64_t> first_places = {lot.first_place};
    std::vector<std::uint16_t> ranks;
    for (std::uint32_t i = 0; i < batches.size(); ++i) {
      const std::size_t rows = batches[i]->rows;
      first_places.push_back(first_places.back() + rows);
      ranks.resize(rows);
      route_(*batches[i], ranks.data());
      for (std::uint32_t row = 0; row < rows; ++row) refs[ranks[row]].push_back({i, row});
    }
    for (const std::vector<RowRef>& own : refs) {
      const auto share = gather(batches, input(), own, output());
      share->ends_turn = batches.back()->ends_turn;
      if (output().find(kPlaceColumn)) {
        share->columns.back() = share->allocate(output().columns.back(), own.size());
        std::ranges::transform(own, static_cast<std::uint64_t*>(share->columns.back().values),
                               [&](RowRef ref) { return first_places[ref.batch] + ref.row; });
      }
      lot.shares.push_back(share);
    }
  }

  Router route_;  // none if every rank gets every row
  std::vector<BatchPtr> taken_;
  std::uint64_t rows_in_turn_ = 0;
};

}  // namespace

OperatorPtr make_scatter_by_hash(Wiring wiring, const std::string& key) {
  const auto route = [column = wiring.inputs.front()->stream().index_of(key), count = wiring.outputs.size()](
                         const Batch& batch, std::uint16_t* ranks) {
    for (const Str value : std::span(batch.values<Str>(column), batch.rows))
      *ranks++ = operators::share_of(operators::hash_key(value, kRankSeed), count);
  };
  return std::make_unique<Scatter>(std::move(wiring), route);
}

OperatorPtr make_scatter_by_partition(Wiring wiring, const std::vector<int>& owners) {
  const auto route = [column = wiring.inputs.front()->stream().index_of(kPartitionColumn), &owners](
                         const Batch& batch, std::uint16_t* ranks) {
    for (const std::int32_t partition : std::span(batch.values<std::int32_t>(column), batch.rows))
      *ranks++ = owners[partition];
  };
  return std::make_unique<Scatter>(std::move(wiring), route);
}

OperatorPtr make_broadcast(Wiring wiring) { return std::make_unique<Scatter>(std::move(wiring), nullptr); }

}  // namespace dsxc::exchange
