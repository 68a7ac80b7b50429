#include "runtime/launch/memory_plan.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/base/errors.h"
#include "runtime/base/machine.h"
#include "runtime/exec/batch.h"

namespace dsxc::launch {
namespace {

// A folder that was asked for is tried at once. The others matter only to a job that spills.
std::vector<std::string> scratch_folders(const base::JobOptions& options,
                                         const base::Environment& environment) {
  for (const std::string& folder : options.scratch) {
    if (folder.empty()) throw UsageError("--scratch: the path is empty");
    if (access((folder + "/.").c_str(), W_OK) != 0) throw_file_error("use the scratch folder", folder);
  }
  if (!options.scratch.empty()) return options.scratch;
  if (!environment.scratch_disks.empty()) return environment.scratch_disks;
  const char* temporary = std::getenv("TMPDIR");
  return {temporary && *temporary != '\0' ? temporary : "/tmp"};
}

// By default each chunk's buffers would go back to the kernel, and be faulted in again. But what malloc keeps
// is resident, and it keeps that much in each of its arenas.
void tune_malloc(std::size_t budget) {
  constexpr std::size_t kMb = std::size_t{1} << 20;
  const auto kept = static_cast<int>(std::clamp(budget / 16, 2 * kMb, 32 * kMb));
  mallopt(M_MMAP_THRESHOLD, kept / 2);
  mallopt(M_TRIM_THRESHOLD, kept);
  mallopt(M_TOP_PAD, kept / 32);
  mallopt(M_ARENA_MAX, static_cast<int>(std::clamp<std::size_t>(budget / (256 * kMb), 1, base::kMaxThreads)));
}

}  // namespace

MemoryPlan plan_memory(std::size_t channels, std::size_t batches_in_turn, const base::JobOptions& options,
                       const base::Environment& environment) {
  const std::size_t budget = options.memory > 0 ? options.memory : base::available_memory() / 2;
  tune_malloc(budget);
  // A chunk has its columns as well as its text.
  const std::size_t one_in_each_channel = std::max<std::size_t>(channels, 1) * 2 * exec::kBatchBytes;
  // At best, enough for every thread to have a chunk in hand while half as many wait for their turn.
  const std::size_t wanted = 3 * environment.threads / 2 + 1;
  const std::size_t affordable = std::max<std::size_t>(budget / 4 / one_in_each_channel, 2);
  const std::size_t turn_capacity = std::min(affordable, wanted + 2 * batches_in_turn);
  const std::size_t fixed = base::resident_memory() + turn_capacity * one_in_each_channel;
  // With less than this to work in, a job would hardly move.
  const std::size_t least_held = budget / 4;
  if (fixed + least_held > budget && options.memory > 0) {
    environment.log.write(Level::notice, "--memory may be exceeded, since this process can need " +
                                             std::to_string((fixed >> 20) + 1) +
                                             " MB before it holds any rows");
  }
  return {std::min(affordable, wanted), turn_capacity, std::max(budget - std::min(fixed, budget), least_held),
          scratch_folders(options, environment)};
}

}  // namespace dsxc::launch
