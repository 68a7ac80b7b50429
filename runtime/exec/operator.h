#pragma once

#include <string>
#include <vector>

#include "runtime/base/environment.h"
#include "runtime/exec/channel.h"

namespace dsxc::exec {

// What an operator is built with.
struct Wiring {
  const base::Environment& environment;
  Storehouse storehouse;
  std::string stage;
  std::vector<Channel*> inputs;
  std::vector<Channel*> outputs;
  bool is_by_turns = false;  // the operator starts afresh with each turn of its inputs
};

class Operator {
 public:
  explicit Operator(Wiring connections) : wiring(std::move(connections)) {}
  Operator(const Operator&) = delete;
  virtual ~Operator() = default;

  // Once all operators have been made, and so have checked what they can. It may change the world.
  virtual void start() {}
  // The next piece of work, if its input is there and its output has room. It never waits.
  virtual Task claim() = 0;
  // These two are asked only while none of its tasks runs.
  virtual bool is_done() const = 0;
  virtual std::size_t awaited_input() const { return 0; }
  virtual bool needs_main_thread() const { return false; }

  // After the last row: every operator prepares, and only then does any commit.
  virtual void prepare() {}
  virtual void commit() {}
  // Logs what was held back, whether or not the job succeeded.
  virtual void summarize() {}

  const Wiring wiring;

 protected:
  const StreamSpec& input(std::size_t index = 0) const { return wiring.inputs[index]->stream(); }
  const StreamSpec& output() const { return wiring.outputs.front()->stream(); }
  void log(Level level, const std::string& text) const {
    wiring.environment.log.write(level, "stage " + wiring.stage + ": " + text);
  }
  void warn(Warning warning, const std::string& text) const {
    wiring.environment.log.warn(warning, "stage " + wiring.stage + ": " + text);
  }
};

}  // namespace dsxc::exec
