#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/exec/gather.h"

namespace dsxc::exchange {

// Rows go by their key, if they have one, and then by their place, if they have one.
struct MergeOrder {
  std::optional<std::size_t> key;
  std::optional<std::size_t> place;

  // It compares as the rows do.
  std::pair<std::string_view, std::uint64_t> of(const exec::Batch& batch, std::size_t row) const {
    return {key ? batch.values<Str>(*key)[row].view() : "",
            place ? batch.values<std::uint64_t>(*place)[row] : 0};
  }

  // The first row of a sorted batch, from `first` up to `end`, that is not below the bound.
  std::size_t first_not_below(const exec::Batch& batch, std::size_t first, std::size_t end,
                              std::pair<std::string_view, std::uint64_t> bound) const;

  // Each part is sorted and has a row, and all together have fewer than a million.
  std::vector<exec::RowRef> merge(std::span<const exec::BatchPtr> parts) const;
};

}  // namespace dsxc::exchange
