#include <algorithm>
#include <atomic>
#include <deque>
#include <filesystem>
#include <span>
#include <utility>

#include "runtime/abi/packing.h"
#include "runtime/base/errors.h"
#include "runtime/exec/serial_operator.h"
#include "runtime/io/operators.h"
#include "runtime/io/stored_page.h"

namespace dsxc::io {
namespace {

using namespace exec;

std::string type_of(const ColumnSpec& column) {
  return (column.is_nullable ? "nullable " : "") + column.type;
}

// A data set that keeps its columns takes a link that has the same ones, in any order.
StreamSpec columns_to_write(const std::string& path, const WriteDataSetSpec& spec, const StreamSpec& link) {
  std::error_code is_missing;
  if ((spec.mode != WriteMode::append && !spec.keeps_columns) ||
      std::filesystem::file_size(path, is_missing) == 0 || is_missing)
    return link;
  DataSetReader existing(File::open_to_read(path));
  if (existing.head().lookup_keys) throw JobError(path + " is a lookup file set, not a data set");
  // Damage is better found before any row moves.
  while (existing.next_block()) {
  }
  const auto refuse = [&](const std::string& difference) {
    throw JobError("the data set " + path + ' ' + difference +
                   "; give the link its columns, or overwrite it");
  };
  for (const ColumnSpec& column : link.columns) {
    if (!existing.head().stream.find(column.name)) refuse("has no column " + column.name.substr(1));
  }
  for (const ColumnSpec& stored : existing.head().stream.columns) {
    const std::string name = stored.name.substr(1);
    if (!link.find(stored.name)) refuse("has a column " + name + " that the link lacks");
    const ColumnSpec& column = link.columns[link.index_of(stored.name)];
    if (type_of(column) != type_of(stored) || column.storage != stored.storage)
      refuse("has " + name + " as " + type_of(stored) + ", but the link says " + type_of(column));
  }
  return existing.head().stream;
}

// Pages are encoded on all threads, and written in their order.
class WriteDataSet final : public SerialOperator {
 public:
  WriteDataSet(Wiring connections, const WriteDataSetSpec& spec, Targets& targets)
      : SerialOperator(std::move(connections)),
        path_(wiring.environment.path(wiring.stage, spec.path)),
        head_(head_of(path_, spec, wiring, input())),
        replaced_(spec.mode == WriteMode::append ? DataSetParts() : DataSetParts(path_)),
        writer_(targets.add<TargetFile>(path_, spec.mode, join_data_sets).file(), head_) {}

  void prepare() override {
    write_encoded();
    writer_.finish();
  }
  void commit() override { replaced_.remove(); }

 private:
  struct Page {
    std::string bytes;
    std::atomic<bool> is_encoded = false;
  };

  Next step(BatchPtr batch) override {
    write_encoded();
    if (std::exchange(has_waited_, false)) return read(0);
    if (!batch) return kStop;
    if (batch->rows == 0) return read(0);
    spawn([this, batch, &page = pages_.emplace_back()] {
      const auto ordered = make_batch(head_.stream, batch->rows);
      ordered->share(head_.stream, batch, input());
      page.bytes = encode_page(*ordered, head_.stream);
      page.is_encoded = true;
    });
    has_waited_ = std::ssize(pages_) > 4 * wiring.environment.threads;
    return has_waited_ ? kAfterSpawnedWork : read(0);
  }

  void write_encoded() {
    for (; !pages_.empty() && pages_.front().is_encoded; pages_.pop_front())
      writer_.write_block(pages_.front().bytes);
  }

  std::string path_;
  DataSetHead head_;
  DataSetParts replaced_;
  DataSetWriter writer_;
  std::deque<Page> pages_;
  bool has_waited_ = false;
};

// Strings of any length read as each other, as they do in DataStage.
bool can_read(const ColumnSpec& stored, const ColumnSpec& wanted) {
  const auto is_string = [](const ColumnSpec& column) {
    return column.storage == Storage::bytes && !column.type.contains(" of ");
  };
  return (stored.type == wanted.type && stored.storage == wanted.storage) ||
         (is_string(stored) && is_string(wanted));
}

class ReadDataSet final : public SerialOperator {
 public:
  ReadDataSet(Wiring connections, const ReadDataSetSpec& spec)
      : SerialOperator(std::move(connections)),
        reader_(File::open_to_read(wiring.environment.path(wiring.stage, spec.path))),
        nodes_(wiring.environment.pool_sizes[spec.pool]) {
    if (spec.lookup_keys) expect_keys(*spec.lookup_keys);
    const StreamSpec& stored = reader_.head().stream;
    check_propagated(spec);
    for (const ColumnSpec& wanted : spec.columns) {
      const auto found = stored.find('@' + wanted.name);
      if (!found) refuse("has no column " + wanted.name, "take it off the link");
      const ColumnSpec& column = stored.columns[*found];
      if (!can_read(column, wanted))
        refuse("has " + wanted.name + " as " + column.type + ", but the link says " + wanted.type,
               "give the link that type");
      if (column.is_nullable && !wanted.is_nullable) must_not_be_null_.push_back(*found);
    }
    if (spec.is_read_as_partitioned && output().find(kPartitionColumn) &&
        reader_.head().nodes % nodes_ != 0) {
      warn(Warning::partitions,
           "the data set " + reader_.path() + " was written on " + std::to_string(reader_.head().nodes) +
               " nodes and is read with Same, so its partitions do not match those of other links");
    }
    for (std::size_t i = 0; i < stored.columns.size(); ++i)
      is_wanted_.push_back(output().find(stored.columns[i].name) ||
                           std::ranges::count(must_not_be_null_, i) > 0);
    for (const ColumnSpec& column : stored.columns) {
      const std::string name = column.name.substr(1);
      if (!spec.must_match_exactly || column.name == kPartitionColumn ||
          std::ranges::count(spec.columns, name, &ColumnSpec::name) > 0)
        continue;
      refuse("has a column " + name + " that the link does not list, and that would propagate to a target",
             "list it, give the data set with --schema, or turn column propagation off");
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& difference, const char* cure) const {
    throw JobError("the data set " + reader_.path() + ' ' + difference + "; " + cure +
                   ", and compile the job again");
  }

  void expect_keys(const std::string& wanted) const {
    const std::optional<std::string>& keys = reader_.head().lookup_keys;
    if (!keys) throw JobError(reader_.path() + " is a data set, not a lookup file set");
    if (*keys == wanted) return;
    throw JobError("the lookup file set " + reader_.path() + " was written for lookups by " + *keys +
                   ", but is looked up by " + wanted + "; write it again with those keys");
  }

  // These columns were never designed, so any difference would change what the job writes.
  void check_propagated(const ReadDataSetSpec& spec) const {
    const StreamSpec& stored = reader_.head().stream;
    const std::string cure = "give it with --schema " + wiring.stage + '=' + reader_.path();
    std::size_t previous = 0;
    for (const ColumnSpec& wanted : std::span(spec.columns).last(spec.propagated)) {
      const auto found = stored.find('@' + wanted.name);
      if (!found) refuse("has no column " + wanted.name + ", which the job was compiled for", cure.c_str());
      const std::string type = type_of(stored.columns[*found]);
      if (type != type_of(wanted))
        refuse("has " + wanted.name + " as " + type + ", but the job was compiled for " + type_of(wanted),
               cure.c_str());
      if (spec.must_match_exactly && *found < std::exchange(previous, *found))
        refuse("has " + wanted.name + " in another place than the job was compiled for", cure.c_str());
    }
  }

  Next step(BatchPtr listed) override {
    if (wiring.inputs.empty()) {
      const std::optional<DataSetBlock> block = reader_.next_block();
      if (block) emit_page(*block);
      return block ? kAgain : kStop;
    }
    if (!listed) return kStop;
    if (listed->is_elsewhere) emit_page(packing::unpack<DataSetBlock>(listed->text.view()));
    pass_turn(*listed);
    return read(0);
  }

  void emit_page(const DataSetBlock& block) {
    emit_later([this, block] { return as_designed(reader_.read_page(block, is_wanted_)); });
  }

  BatchPtr as_designed(const BatchPtr& stored) const {
    for (const std::size_t column : must_not_be_null_) {
      const std::uint8_t* nulls = stored->columns[column].nulls;
      if (std::count(nulls, nulls + stored->rows, 1) == 0) continue;
      throw JobError("the data set " + reader_.path() + " has a null in " +
                     reader_.head().stream.columns[column].name.substr(1) +
                     ", which the link says is not nullable");
    }
    const auto batch = make_batch(output(), stored->rows);
    batch->share(output(), stored, reader_.head().stream);
    for (std::size_t i = 0; i < batch->columns.size(); ++i) {
      const ColumnSpec& spec = output().columns[i];
      ColumnData& column = batch->columns[i];
      if (spec.is_nullable && !column.nulls) {
        column.nulls = batch->allocate(spec, batch->rows).nulls;
        std::fill_n(column.nulls, batch->rows, 0);
      }
      // On fewer nodes than wrote it, whole partitions are put together, so rows that met still do.
      if (spec.name != kPartitionColumn) continue;
      auto* partitions = static_cast<std::uint32_t*>(column.values);
      for (std::size_t row = 0; row < batch->rows; ++row) partitions[row] %= nodes_;
    }
    return batch;
  }

  DataSetReader reader_;
  std::uint32_t nodes_;
  std::vector<std::size_t> must_not_be_null_;
  std::vector<bool> is_wanted_;
};

}  // namespace

DataSetHead head_of(const std::string& path, const WriteDataSetSpec& spec, const Wiring& wiring,
                    const StreamSpec& link) {
  return {columns_to_write(path, spec, link),
          static_cast<std::uint64_t>(wiring.environment.pool_sizes[spec.pool]), spec.lookup_keys};
}

std::unique_ptr<Operator> make_operator(Wiring wiring, const ReadDataSetSpec& spec) {
  return std::make_unique<ReadDataSet>(std::move(wiring), spec);
}

std::unique_ptr<Operator> make_operator(Wiring wiring, const WriteDataSetSpec& spec, Targets& targets) {
  return std::make_unique<WriteDataSet>(std::move(wiring), spec, targets);
}

}  // namespace dsxc::io
