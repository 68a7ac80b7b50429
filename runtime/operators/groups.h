#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/exec/held_memory.h"
#include "runtime/operators/accumulator.h"
#include "runtime/operators/row_table.h"
#include "runtime/operators/run.h"

// The two ways to find groups. Both give a group its rows in their order, and so the same result.
namespace dsxc::operators {

// A group is its first row, with a cell for each aggregate at the end. The output's other columns come from
// that row.
class GroupFormat {
 public:
  GroupFormat(const GroupSpec& spec, const StreamSpec& input, const StreamSpec& output,
              Scope scope = Scope::whole);

  const Str* keys(const exec::Batch& batch) const { return batch.values<Str>(key_); }
  exec::BatchPtr results(exec::PickedRows groups) const;

 private:
  friend class GroupStore;

  struct Aggregate {
    std::unique_ptr<Accumulator> accumulator;
    std::optional<std::size_t> argument;
    std::size_t result;
    std::size_t offset;
  };

  char* cells_of(exec::Row group) const {
    return const_cast<char*>(group.start()) + group.bytes().size - cells_size_;
  }

  const StreamSpec& output_;
  std::size_t key_;
  exec::RowFormat rows_;
  std::vector<Aggregate> aggregates_;
  std::size_t cells_size_ = 0;
};

// Holds groups, for one thread at a time.
class GroupStore {
 public:
  explicit GroupStore(const GroupFormat& format) : format_(format) {}

  // Takes the rows of one batch into groups. They are all in after `flush`.
  class Intake {
   public:
    Intake(GroupStore& store, const exec::Batch& batch) : store_(store), batch_(batch) {}

    // The row has still to be added.
    [[gnu::noinline]] exec::Row start_group(std::uint32_t row);
    void add(std::uint32_t row, exec::Row group) {
      rows_[count_] = row;
      cells_[count_] = store_.format_.cells_of(group);
      if (++count_ == kTileRows) flush();
    }
    [[gnu::noinline]] void flush();

   private:
    // Aggregates take turns, on so few groups that those stay in the first cache.
    static constexpr std::size_t kTileRows = 64;

    GroupStore& store_;
    const exec::Batch& batch_;
    std::optional<exec::RowFormat::Encoder> encoder_;
    std::array<std::uint32_t, kTileRows> rows_;
    std::array<char*, kTileRows> cells_;
    std::size_t count_ = 0;
  };

  std::size_t size() const { return size_; }
  std::size_t bytes() const { return arena_.size() + texts_.bytes; }
  const std::vector<exec::RowSpan>& spans() const { return spans_; }

 private:
  char* allocate(std::size_t size);

  const GroupFormat& format_;
  exec::Arena arena_;
  std::vector<exec::RowSpan> spans_;
  std::size_t room_ = 0;  // after the last span
  std::size_t size_ = 0;
  CellTexts texts_;
};

// A group is a run of equal keys.
class RunGroups {
 public:
  explicit RunGroups(const GroupFormat& format) : format_(format) {}

  // Gives the groups that these rows end, if any. Null stands for the end of the input. Only the runs at the
  // batch's two ends are worked out here; the picker does those between.
  Picker add(const exec::BatchPtr& rows);

 private:
  void add_to_open(const exec::Batch& rows, std::uint32_t first, std::uint32_t end);
  exec::PickedRows close_open();

  const GroupFormat& format_;
  std::shared_ptr<GroupStore> store_;  // of the open group, if there is one
  exec::Row open_{};
};

// Some rows of a batch.
struct HashedRows {
  const exec::Batch& batch;
  std::span<const std::uint32_t> rows;
  std::span<const std::uint64_t> hashes;
};

class HashGroups {
 public:
  explicit HashGroups(const GroupFormat& format) : format_(format), store_(format) {}

  void add(const HashedRows& part);
  // Starts no group, and gives the rows that belong to none.
  std::vector<std::uint32_t> add_to_known(const HashedRows& part);
  // The most that it takes with so many more groups, and while they are sorted.
  std::size_t bytes_with(std::size_t more) const;

  // Frees the index.
  const std::vector<exec::RowSpan>& finish();

 private:
  void make_room(std::size_t more);

  const GroupFormat& format_;
  GroupStore store_;
  std::size_t capacity_ = 0;
  RowTable table_{0};
};

}  // namespace dsxc::operators
