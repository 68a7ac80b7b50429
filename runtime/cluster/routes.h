#pragma once

#include <deque>
#include <string>
#include <vector>

#include "runtime/cluster/share.h"

namespace dsxc::cluster {

// One of the job's streams, and where its rows are.
struct Flow {
  enum Form {
    on_leader,
    dealt,
    by_partition,  // sliced, with a place
    sorted_apart,  // each rank has some rows, in the order of `key` and any place
  };

  Form form = on_leader;
  std::size_t stream = 0;  // of the blueprint. It has the designed columns, and then the key and the place.
  const StreamSpec* designed = nullptr;
  std::string key;
};

// Builds one rank's blueprint, with the exchanges that bring a flow into the form that an operator needs. All
// ranks make the same calls.
class Routes {
 public:
  using Part = launch::Blueprint::Part;
  // Other ranks wait for an urgent part, so it goes before all the rest.
  enum Priority { usual, urgent };

  explicit Routes(Share& share) : share_(share), mail_(share.mail) {}

  // For the names in messages.
  void begin_stage(const std::string& stage) { stage_ = stage; }
  launch::Blueprint finish();

  const StreamSpec& keep(StreamSpec spec) { return specs_.emplace_back(std::move(spec)); }
  std::size_t add_stream(const StreamSpec& spec);
  Flow add_flow(Flow::Form form, const StreamSpec& designed);
  // It has the key, and the place if `input` has one.
  Flow add_sorted_flow(const StreamSpec& designed, const std::string& key, std::size_t input);
  void add(Part part, Priority priority = usual);
  void add_on_leader(Part part, Priority priority = usual);
  void make_elastic(std::size_t stream) { blueprint_.streams[stream].is_elastic = true; }

  void compact(Flow& sorted);
  Flow on_leader(Flow flow);
  Flow dealt(Flow flow);
  Flow by_partition(Flow flow);
  // Dealt, so that a turn has the same range of keys in each, and no key is in two. They must be sorted.
  std::vector<Flow> aligned(std::vector<Flow> flows, const std::vector<std::string>& keys);

  // These give a stream that keeps the order of its rows.
  std::size_t on_every_rank(Flow flow);
  std::size_t by_hash(Flow flow, const std::string& key);
  std::size_t with_turn_numbers(Flow flow);
  // A dealt stream, of one that rank 0 has in turns.
  std::size_t dispatched(std::size_t stream);
  // The stream that the rank before puts out.
  std::size_t from_previous_rank(std::size_t stream);

 private:
  using Maker = std::function<exchange::OperatorPtr(exec::Wiring)>;

  const StreamSpec& spec_of(std::size_t stream) const { return *blueprint_.streams[stream].spec; }
  const StreamSpec& with_place(const StreamSpec& spec);
  Part exchange_part(std::vector<std::size_t> inputs, std::vector<std::size_t> outputs, Maker make);
  std::vector<std::size_t> one_for_each_rank(const StreamSpec& spec);

  void add_outlet(std::size_t stream, int to, exchange::Topic topics);
  std::size_t add_inlet(const StreamSpec& spec, int from, exchange::Topic topics);
  // The first `senders` ranks send `leaving[r]` to rank r. Gives what arrives here, by sender.
  std::vector<std::size_t> carry(const std::vector<std::size_t>& leaving, int senders);
  std::size_t scattered(std::size_t stream, const StreamSpec& spec, Maker make);
  Flow collected(std::size_t sliced, const StreamSpec& designed, const std::string& key);
  std::vector<Flow> merged(std::vector<Flow> sorted, bool keeps_keys_whole);

  Share& share_;
  exchange::Mail& mail_;
  std::string stage_;
  std::deque<StreamSpec> specs_;
  launch::Blueprint blueprint_;
  std::vector<Part> urgent_;
};

}  // namespace dsxc::cluster
