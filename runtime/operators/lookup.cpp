#include "runtime/exec/gather.h"
#include "runtime/operators/buckets.h"
#include "runtime/operators/operators.h"
#include "runtime/operators/spilled_lookup.h"

namespace dsxc::operators {
namespace {

using namespace exec;

constexpr std::size_t kStream = 0;
constexpr std::size_t kReference = 1;
// A narrow stream can find wide rows.
constexpr std::size_t kMostMatchedBytes = 3 * kBatchBytes;

// The matches of a batch's rows from `from` up to `until`. A row there that has none is a miss.
struct Matches {
  std::uint32_t from = 0;
  std::uint32_t until = 0;
  std::vector<std::uint32_t> rows;
  PickedRows found;
  std::size_t bytes = 0;

  // Gives whether there is room for more.
  bool add(std::uint32_t row, Row match) {
    rows.push_back(row);
    found.rows.push_back(match);
    bytes += match.bytes().size;
    return bytes < kMostMatchedBytes && rows.size() < 4 * kBatchRows;
  }

  // Gives these matches, and starts the next ones.
  Matches cut(std::uint32_t end) {
    until = end;
    return std::exchange(*this, {.from = end});
  }
};

// Reads the whole reference, and then adds its columns to the stream's rows.
class Lookup final : public Script {
 public:
  Lookup(Wiring connections, const LookupSpec& spec)
      : Script(std::move(connections)),
        shape_(spec, input(kStream), input(kReference), output()),
        allowance_(wiring.storehouse.allowance(Allowance::with_share)),
        reference_(std::make_unique<RowBuffer>(shape_.format)),
        shelf_(input(kStream), wiring.storehouse) {}

 private:
  struct Table {
    std::shared_ptr<Allowance> allowance;
    std::unique_ptr<RowBuffer> rows;
    LookupTable index;
  };

  // One batch's, where a row can have any number of matches.
  struct Search {
    std::shared_ptr<Table> table;
    BatchPtr batch;
    BatchPtr probes;
    LookupTable::Probe probe{table->index, *probes};
    Matches matches;
  };

  struct Waiting {
    std::size_t rows;
    bool ends_turn;
    BatchMaker fetch;
  };

  Steps run() override {
    const auto fits = [&] {
      return allowance_->grow_to(reference_->bytes() + LookupTable::bytes_for(reference_->rows(), shape_));
    };
    for (bool has_ended = false; !has_ended;) {
      BatchPtr batch = co_await receive(kReference);
      has_ended = !batch;
      if (has_ended) {
        co_await join();
      } else {
        reference_->add(*this, [batch = std::move(batch)] { return batch; });
      }
      if (!fits()) co_return co_await look_up_on_scratch();
    }
    co_await look_up_in_memory();
  }

  Steps look_up_in_memory() {
    const std::size_t count = reference_->rows();
    const std::shared_ptr<Table> table(
        new Table{std::move(allowance_), std::move(reference_), {shape_, count}});
    co_await index(*table);
    warn_of_duplicates(table->index.duplicates());
    const bool multiplies_rows = shape_.spec.returns_all && table->index.duplicates() > 0;
    while (const BatchPtr batch = co_await receive(kStream)) {
      if (multiplies_rows) {
        emit_pieces(
            [=, this] { return all_matches(std::make_shared<Search>(table, batch, probes_of(batch))); });
        pass_turn(*batch);
        continue;
      }
      const std::size_t most = kMostMatchedBytes / table->index.mean_row_bytes() + 1;
      for (std::size_t first = 0; first < batch->rows; first += most) {
        emit_later([=, this] {
          return with_only_matches(table,
                                   slice(*batch, input(kStream), first, std::min(most, batch->rows - first)));
        });
      }
      pass_turn(*batch);
    }
  }

  Steps index(Table& table) {
    const std::size_t count = std::clamp<std::size_t>(table.rows->rows() / (4 * kBatchRows), 1, 1024);
    Buckets buckets;
    co_await buckets.deal_by_hash(*this, table.rows->spans(), count, kTableSeed);
    for (std::size_t i = 0; i < count; ++i) spawn([&, i] { table.index.add(buckets[i]); });
    co_await join();
    table.index.finish();
  }

  BatchPtr with_only_matches(const std::shared_ptr<Table>& table, const BatchPtr& batch) const {
    std::vector<Row> found(batch->rows, shape_.format.absent_row());
    LookupTable::Probe(table->index, *probes_of(batch)).visit_matches([&](std::uint32_t row, Row match) {
      found[row] = match;
      return true;
    });
    return with_columns(shared(batch, output()), {std::move(found), {table}});
  }

  Piece all_matches(const std::shared_ptr<Search>& search) const {
    Matches& matches = search->matches;
    const bool is_done =
        search->probe.visit_matches([&](std::uint32_t row, Row match) { return matches.add(row, match); });
    matches.found.owners = {search->table};
    Piece piece{
        with_matches(search->batch, matches.cut(is_done ? search->batch->rows : matches.rows.back() + 1))};
    if (!is_done) piece.rest = [this, search] { return all_matches(search); };
    return piece;
  }

  // The stream's rows wait on a shelf, in their order, while their keys are matched.
  Steps look_up_on_scratch() {
    SpilledLookup& spilled = spilled_.emplace(*this, shape_, std::move(allowance_), std::move(reference_));
    while (BatchPtr batch = co_await receive(kReference))
      co_await spilled.add_reference([batch = std::move(batch)] { return batch; });
    co_await spilled.end_reference();

    while (const BatchPtr batch = co_await receive(kStream)) {
      spawn([this, batch, &fetch = waiting_.emplace_back(batch->rows, batch->ends_turn).fetch] {
        fetch = shelf_.put(*batch);
      });
      co_await spilled.add_probes(probes_of(batch));
    }
    RowSource source;
    co_await spilled.finish(source);
    warn_of_duplicates(spilled.duplicates());

    Matches matches;
    std::uint64_t first_row = 0;  // of the batch at the front
    const auto finish_batch = [&] {
      emit_matches(std::move(waiting_.front().fetch), std::exchange(matches, {}).cut(waiting_.front().rows));
      if (waiting_.front().ends_turn) emit(make_turn_end(output()));
      first_row += waiting_.front().rows;
      waiting_.pop_front();
    };
    co_await consume_in_order(
        *this, std::move(source), [](PickedRows picked) { return picked; },
        [&](const PickedRows& picked) {
          Owners& owners = matches.found.owners;
          for (const Row match : picked.rows) {
            const std::uint64_t row = SpilledLookup::stream_row(match);
            while (row >= first_row + waiting_.front().rows) finish_batch();
            if (owners.empty() || owners.back() != picked.owners.front())
              owners.push_back(picked.owners.front());
            if (!matches.add(row - first_row, match))
              emit_matches(waiting_.front().fetch, matches.cut(row - first_row + 1));
          }
        });
    while (!waiting_.empty()) finish_batch();
  }

  void emit_matches(BatchMaker fetch, Matches matches) {
    emit_later([this, fetch = std::move(fetch), matches = std::move(matches)] {
      return with_matches(fetch(), matches);
    });
  }

  BatchPtr with_matches(const BatchPtr& batch, const Matches& matches) const {
    std::vector<RowRef> refs;
    PickedRows found{.owners = matches.found.owners};
    const auto pick = [&](std::uint32_t row, Row match) {
      refs.push_back({0, row});
      found.rows.push_back(match);
    };
    std::uint32_t next = matches.from;
    for (std::size_t i = 0; i < matches.rows.size(); next = matches.rows[i++] + 1) {
      for (; next < matches.rows[i]; ++next) pick(next, shape_.format.absent_row());
      pick(matches.rows[i], matches.found.rows[i]);
    }
    for (; next < matches.until; ++next) pick(next, shape_.format.absent_row());
    const bool is_whole = !shape_.spec.returns_all && refs.size() == batch->rows;
    return with_columns(
        is_whole ? shared(batch, output()) : gather({&batch, 1}, input(kStream), refs, output()), found);
  }

  std::shared_ptr<Batch> shared(const BatchPtr& rows, const StreamSpec& stream) const {
    auto batch = make_batch(stream, rows->rows);
    batch->share(stream, rows, input(kStream));
    return batch;
  }

  BatchPtr probes_of(const BatchPtr& rows) const { return shared(rows, shape_.probes); }

  BatchPtr with_columns(std::shared_ptr<Batch> batch, const PickedRows& found) const {
    shape_.format.decode(found.rows, output(), *batch);
    batch->strings.insert(batch->strings.end(), found.owners.begin(), found.owners.end());
    return batch;
  }

  void warn_of_duplicates(std::size_t count) const {
    if (count == 0 || shape_.spec.returns_all || !shape_.spec.bounds.empty()) return;
    warn(Warning::duplicate_key, "link " + shape_.spec.link + " has " + std::to_string(count) +
                                     " rows with a duplicate key; the first row of each key is used");
  }

  LookupShape shape_;
  std::shared_ptr<Allowance> allowance_;
  std::unique_ptr<RowBuffer> reference_;
  std::optional<SpilledLookup> spilled_;
  Shelf shelf_;
  std::deque<Waiting> waiting_;
};

}  // namespace

OperatorPtr make_operator(Wiring wiring, const LookupSpec& spec) {
  return std::make_unique<Lookup>(std::move(wiring), spec);
}

}  // namespace dsxc::operators
