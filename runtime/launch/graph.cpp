#include "runtime/launch/graph.h"

#include "runtime/base/errors.h"
#include "runtime/launch/process.h"

namespace dsxc::launch {
namespace {

std::size_t count_channels(const Blueprint& blueprint) {
  std::size_t count = 0;
  for (const Blueprint::Part& part : blueprint.parts) count += part.inputs.size();
  return count;
}

}  // namespace

Graph::Graph(const Blueprint& blueprint, const base::JobOptions& options,
             const base::Environment& environment)
    : environment_(environment),
      memory_(plan_memory(count_channels(blueprint), blueprint.batches_in_turn, options, environment)),
      targets_(options.sync),
      budget_(memory_.held_bytes),
      disks_(memory_.scratch_folders),
      channels_(blueprint.streams.size()),
      operators_(blueprint.parts.size()) {
  for (const Blueprint::Part& part : blueprint.parts) {
    for (const std::size_t input : part.inputs) {
      const Blueprint::Stream& stream = blueprint.streams[input];
      channels_[input] = std::make_unique<exec::Channel>(
          *stream.spec, stream.holds_turns ? memory_.turn_capacity : memory_.channel_capacity,
          storehouse(part));
      channels_[input]->is_elastic = stream.is_elastic;
    }
  }
  // Sources first, so that a missing input is found before any target is opened.
  for (const bool wants_sources : {true, false}) {
    for (std::size_t i = 0; i < operators_.size(); ++i) {
      if (blueprint.parts[i].inputs.empty() == wants_sources) operators_[i] = make(blueprint.parts[i]);
    }
  }
}

Graph::~Graph() {
  for (const auto& op : operators_) op->summarize();
}

std::unique_ptr<exec::Operator> Graph::make(const Blueprint::Part& part) {
  exec::Wiring wiring{environment_, storehouse(part), part.stage, {}, {}, part.is_by_turns};
  for (const std::size_t stream : part.inputs) wiring.inputs.push_back(channels_[stream].get());
  for (const std::size_t stream : part.outputs) wiring.outputs.push_back(channels_[stream].get());
  try {
    return part.make(std::move(wiring), targets_);
  } catch (const JobError& error) {
    throw JobError("stage " + part.stage + ": " + error.what());
  }
}

void Graph::start() {
  for (const auto& op : operators_) op->start();
}

void Graph::run(exec::Peers* peers) { exec::run_operators(operators_, environment_.threads, peers); }

void Graph::prepare() {
  for (const auto& op : operators_) op->prepare();
  environment_.expect_fewer_warnings();
  targets_.prepare();
}

void Graph::commit() {
  const SignalsHeld held;
  targets_.commit();
  for (const auto& op : operators_) op->commit();
}

}  // namespace dsxc::launch
