#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "runtime/exec/operator.h"

namespace dsxc::exec {

// The other processes of a job that has several.
class Peers {
 public:
  virtual ~Peers() = default;

  // Moves messages, on any thread and without waiting.
  virtual void poll() = 0;
  // The other two are called under the scheduler's lock. This one throws if the job has failed elsewhere.
  virtual void deliver() = 0;
  // No task runs here, and none can. `widen` is for when that holds everywhere, and gives whether it could.
  virtual void note_idle(const std::function<bool()>& widen) = 0;
};

// Runs the operators until all are done, and of those that can, the later first. Rethrows the first failure.
void run_operators(const std::vector<std::unique_ptr<Operator>>& operators, int threads,
                   Peers* peers = nullptr);

}  // namespace dsxc::exec
