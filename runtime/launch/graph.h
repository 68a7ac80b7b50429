#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runtime/exec/scheduler.h"
#include "runtime/io/targets.h"
#include "runtime/launch/memory_plan.h"

namespace dsxc::launch {

// The operators that one process runs, and the streams between them.
struct Blueprint {
  using Maker = std::function<std::unique_ptr<exec::Operator>(exec::Wiring, io::Targets&)>;

  struct Stream {
    const StreamSpec* spec;
    bool holds_turns = false;
    bool is_elastic = false;
  };

  struct Part {
    std::string stage;
    std::vector<std::size_t> inputs;
    std::vector<std::size_t> outputs;
    exec::Usage* usage;
    Maker make;
    bool is_by_turns = false;
  };

  std::vector<Stream> streams;
  std::vector<Part> parts;  // the later go first
  std::size_t batches_in_turn = 0;
};

class Graph {
 public:
  Graph(const Blueprint& blueprint, const base::JobOptions& options, const base::Environment& environment);
  Graph(const Graph&) = delete;
  ~Graph();

  void start();
  void run(exec::Peers* peers);
  void prepare();
  void commit();

 private:
  std::unique_ptr<exec::Operator> make(const Blueprint::Part& part);
  exec::Storehouse storehouse(const Blueprint::Part& part) { return {budget_, disks_, *part.usage}; }

  const base::Environment& environment_;
  MemoryPlan memory_;
  io::Targets targets_;
  exec::Budget budget_;
  exec::ScratchDisks disks_;
  std::vector<std::unique_ptr<exec::Channel>> channels_;
  std::vector<std::unique_ptr<exec::Operator>> operators_;
};

}  // namespace dsxc::launch
