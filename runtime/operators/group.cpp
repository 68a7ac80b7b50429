#include <numeric>

#include "runtime/exec/gather.h"
#include "runtime/operators/group_parts.h"
#include "runtime/operators/groups.h"
#include "runtime/operators/sample_sort.h"
#include "runtime/operators/sorter.h"

namespace dsxc::operators {
namespace {

using namespace exec;

constexpr int kMostShards = 64;

class RunGroup final : public SerialOperator {
 public:
  RunGroup(Wiring connections, const GroupSpec& spec, Scope scope)
      : SerialOperator(std::move(connections)), format_(spec, input(), output(), scope) {}

 private:
  Next step(BatchPtr batch) override {
    if (Picker ended = groups_.add(batch))
      emit_later([this, ended = std::move(ended)] { return format_.results(ended()); });
    return batch ? read(0) : kStop;
  }

  GroupFormat format_;
  RunGroups groups_{format_};
};

// A batch's rows in the order of their shards.
class ShardedBatch {
 public:
  ShardedBatch() = default;
  ShardedBatch(BatchPtr batch, const Str* keys, std::size_t shards)
      : batch_(std::move(batch)), starts_(shards + 2), rows_(batch_->rows), hashes_(batch_->rows) {
    std::vector<std::uint64_t> hashes(batch_->rows);
    for (std::size_t row = 0; row < hashes.size(); ++row) {
      hashes[row] = hash_key(keys[row]);
      ++starts_[share_of(hashes[row], shards) + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t row = 0; row < hashes.size(); ++row) {
      const std::uint32_t at = starts_[share_of(hashes[row], shards) + 1]++;
      rows_[at] = row;
      hashes_[at] = hashes[row];
    }
  }

  const BatchPtr& batch() const { return batch_; }

  HashedRows part(std::size_t shard) const {
    const std::size_t count = starts_[shard + 1] - starts_[shard];
    return {*batch_, std::span(rows_).subspan(starts_[shard], count),
            std::span(hashes_).subspan(starts_[shard], count)};
  }

 private:
  BatchPtr batch_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint64_t> hashes_;
};

// Groups are divided by hash into a shard for each thread, and each shard takes a round of batches in order.
// Once the table is full it keeps its groups, and the rows of any other are sorted and then grouped in runs.
// So no group is ever in two parts, and a sum of floats keeps its order. Groups leave in key order.
class HashGroup final : public Script {
 public:
  HashGroup(Wiring connections, const GroupSpec& spec, Scope scope)
      : Script(std::move(connections)),
        format_(spec, input(), output(), scope),
        table_(std::make_shared<Table>(wiring.storehouse.allowance(Allowance::with_share))),
        overflow_format_(input(), spec.key, input()),
        overflow_(*this, overflow_format_) {
    for (int i = 0; i < std::min(wiring.environment.threads, kMostShards); ++i)
      table_->shards.emplace_back(format_);
  }

 private:
  struct Table {
    std::shared_ptr<Allowance> allowance;
    std::deque<HashGroups> shards;
  };
  using Round = std::deque<ShardedBatch>;

  Steps run() override {
    co_await take_rows();
    RowSource others;
    co_await overflow_.finish(others);
    std::vector<RowSpan> spans;
    for (HashGroups& shard : table_->shards) std::ranges::copy(shard.finish(), std::back_inserter(spans));
    co_await sample_sort(*this, std::move(spans), {std::exchange(table_, nullptr)}, own_source_);

    RunGroups runs(format_);
    co_await consume_in_order(
        *this, std::move(others),
        [this](PickedRows rows) { return overflow_format_.decode(std::move(rows), input()); },
        [&](const BatchPtr& rows) { merge(runs.add(rows)); });
    merge(runs.add(nullptr));
    own_.rows.erase(own_.rows.begin(), own_.rows.begin() + static_cast<std::ptrdiff_t>(next_own_));
    emit_groups(std::move(own_));
    while (Picker pick = own_source_()) {
      emit_later([this, pick = std::move(pick)] { return format_.results(pick()); });
      co_await yield();
    }
    own_source_ = nullptr;
  }

  // One round's shards work while the next is read.
  Steps take_rows() {
    const std::size_t shards = table_->shards.size();
    for (bool is_full = false, has_ended = false; !has_ended;) {
      const auto round = std::make_shared<Round>();
      while (!has_ended && round->size() < width()) {
        BatchPtr batch = co_await receive(0);
        has_ended = !batch;
        if (has_ended || batch->rows == 0) continue;
        spawn(
            [=, this, &sharded = round->emplace_back()] { sharded = {batch, format_.keys(*batch), shards}; });
      }
      co_await join();
      is_full = is_full || !table_->allowance->grow_to(bytes_with(*round));
      if (is_full) {
        co_await add_or_overflow(*round);
        continue;
      }
      for (std::size_t shard = 0; shard < shards; ++shard) {
        spawn([this, round, shard] {
          for (const ShardedBatch& batch : *round) table_->shards[shard].add(batch.part(shard));
        });
      }
    }
  }

  std::size_t bytes_with(const Round& round) const {
    std::size_t bytes = 0;
    for (std::size_t shard = 0; shard < table_->shards.size(); ++shard) {
      std::size_t rows = 0;
      for (const ShardedBatch& batch : round) rows += batch.part(shard).rows.size();
      bytes += table_->shards[shard].bytes_with(rows);
    }
    return bytes;
  }

  // Only the order within a key matters, so a batch's other rows go to the sort shard by shard.
  Steps add_or_overflow(const Round& round) {
    const std::size_t shards = table_->shards.size();
    std::vector<std::vector<std::uint32_t>> others(round.size() * shards);
    for (std::size_t shard = 0; shard < shards; ++shard) {
      spawn([&, shard] {
        for (std::size_t i = 0; i < round.size(); ++i)
          others[i * shards + shard] = table_->shards[shard].add_to_known(round[i].part(shard));
      });
    }
    co_await join();
    for (std::size_t i = 0; i < round.size(); ++i) {
      std::vector<RowRef> refs;
      for (const std::vector<std::uint32_t>& rows : std::span(others).subspan(i * shards, shards)) {
        for (const std::uint32_t row : rows) refs.push_back({0, row});
      }
      co_await overflow_.add([this, batch = round[i].batch(), refs = std::move(refs)] {
        return gather({&batch, 1}, input(), refs, input());
      });
    }
  }

  // Emits these groups, and those of the table that come before or among them.
  void merge(const Picker& pick) {
    if (!pick) return;
    const PickedRows others = pick();
    PickedRows merged;
    const auto flush = [&] {
      merged.owners = others.owners;
      merged.owners.insert(merged.owners.end(), own_.owners.begin(), own_.owners.end());
      emit_groups(std::exchange(merged, {}));
    };
    for (const Row other : others.rows) {
      while (has_own() && is_less(own_.rows[next_own_].key(), other.key())) {
        merged.rows.push_back(own_.rows[next_own_++]);
        if (merged.rows.size() >= kBatchRows) flush();
      }
      merged.rows.push_back(other);
    }
    flush();
  }

  bool has_own() {
    for (; next_own_ == own_.rows.size(); next_own_ = 0) {
      const Picker pick = own_source_();
      if (!pick) return false;
      own_ = pick();
    }
    return true;
  }

  void emit_groups(PickedRows groups) {
    if (!groups.rows.empty())
      emit_later([this, groups = std::move(groups)] { return format_.results(groups); });
  }

  GroupFormat format_;
  std::shared_ptr<Table> table_;
  RowFormat overflow_format_;
  Sorter overflow_;
  // The table's groups in key order.
  RowSource own_source_;
  PickedRows own_;
  std::size_t next_own_ = 0;
};

}  // namespace

OperatorPtr make_operator(Wiring wiring, const GroupSpec& spec) {
  if (spec.is_by_runs) return std::make_unique<RunGroup>(std::move(wiring), spec, Scope::whole);
  return std::make_unique<HashGroup>(std::move(wiring), spec, Scope::whole);
}

OperatorPtr make_part_of_group(Wiring wiring, const GroupSpec& spec) {
  return std::make_unique<HashGroup>(std::move(wiring), spec, Scope::part);
}

OperatorPtr make_combination_of_parts(Wiring wiring, const GroupSpec& spec) {
  return std::make_unique<RunGroup>(std::move(wiring), spec, Scope::combination);
}

}  // namespace dsxc::operators
