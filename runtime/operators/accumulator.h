#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>

#include "runtime/exec/batch.h"

namespace dsxc::operators {

// Holds what is too long for a cell.
struct CellTexts {
  std::deque<std::string> texts;
  std::size_t bytes = 0;
};

// Works out one aggregate in a cell of each group, which starts as zeros and need not be aligned. Nulls are
// skipped, and a group of only nulls gives null.
class Accumulator {
 public:
  // The cell is so far into each group.
  struct Cells {
    std::span<char* const> groups;
    std::size_t offset;
  };

  virtual ~Accumulator() = default;

  virtual std::size_t cell_size() const = 0;
  // `rows` has a row for each of the cells. They are taken in order.
  virtual void add(const ColumnData& argument, const std::uint32_t* rows, Cells cells,
                   CellTexts& texts) const = 0;
  // New strings go into `memory`.
  virtual void write(Cells cells, const ColumnData& result, Context& memory) const = 0;
};

// In a cluster, each rank works out a part of an exact aggregate from its own rows, and those are then
// combined.
enum class Scope { whole, part, combination };

// `storage` is the whole's. A part of a sum is bytes, since only the whole has to fit.
std::unique_ptr<Accumulator> make_accumulator(Reduction reduction, Storage storage,
                                              Scope scope = Scope::whole);

}  // namespace dsxc::operators
