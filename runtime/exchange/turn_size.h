#pragma once

#include <algorithm>
#include <cstddef>

#include "runtime/exec/batch.h"

namespace dsxc::exchange {

// A batch of rows counts as `kBatchBytes`, since that is what operators aim for.
struct TurnSize {
  std::size_t bytes;

  // A longer batch is cut.
  std::size_t most_rows() const {
    return bytes < exec::kBatchBytes ? std::max<std::size_t>(bytes * exec::kBatchRows / exec::kBatchBytes, 1)
                                     : SIZE_MAX;
  }
};

}  // namespace dsxc::exchange
