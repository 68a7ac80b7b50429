#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/base/environment.h"

namespace dsxc::launch {

// How a run divides --memory between the chunks in flight and the rows that operators hold.
struct MemoryPlan {
  std::size_t channel_capacity;
  std::size_t turn_capacity;  // of a channel in which whole turns may have to wait
  std::size_t held_bytes;
  std::vector<std::string> scratch_folders;
};

MemoryPlan plan_memory(std::size_t channels, std::size_t batches_in_turn, const base::JobOptions& options,
                       const base::Environment& environment);

}  // namespace dsxc::launch
