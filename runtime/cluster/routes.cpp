#include "runtime/cluster/routes.h"

#include <algorithm>

#include "runtime/io/text_source.h"

namespace dsxc::cluster {

using namespace exchange;
using exec::Wiring;

launch::Blueprint Routes::finish() {
  std::ranges::move(urgent_, std::back_inserter(blueprint_.parts));
  blueprint_.batches_in_turn = share_.turn_size.bytes / io::kBlockBytes;
  return std::move(blueprint_);
}

std::size_t Routes::add_stream(const StreamSpec& spec) {
  blueprint_.streams.push_back({.spec = &spec, .holds_turns = true});
  return blueprint_.streams.size() - 1;
}

const StreamSpec& Routes::with_place(const StreamSpec& spec) {
  StreamSpec& wider = specs_.emplace_back(spec);
  wider.columns.push_back({std::string(exec::kPlaceColumn), Storage::u64});
  return wider;
}

Flow Routes::add_flow(Flow::Form form, const StreamSpec& designed) {
  return {form, add_stream(form == Flow::by_partition ? with_place(designed) : designed), &designed};
}

Flow Routes::add_sorted_flow(const StreamSpec& designed, const std::string& key, std::size_t input) {
  StreamSpec& keyed = specs_.emplace_back(designed);
  if (!keyed.find(key)) keyed.columns.push_back({key, Storage::bytes});
  const std::size_t stream = add_stream(spec_of(input).find(exec::kPlaceColumn) ? with_place(keyed) : keyed);
  // Its producer works on as many batches at once as this holds, and they should stay in the cache.
  blueprint_.streams[stream].holds_turns = false;
  return {Flow::sorted_apart, stream, &designed, key};
}

void Routes::add(Part part, Priority priority) {
  (priority == urgent ? urgent_ : blueprint_.parts).push_back(std::move(part));
}

void Routes::add_on_leader(Part part, Priority priority) {
  if (mail_.is_leader()) add(std::move(part), priority);
}

Routes::Part Routes::exchange_part(std::vector<std::size_t> inputs, std::vector<std::size_t> outputs,
                                   Maker make) {
  return {stage_, std::move(inputs), std::move(outputs), &share_.exchange_usage,
          [make = std::move(make)](Wiring wiring, io::Targets&) { return make(std::move(wiring)); }};
}

std::vector<std::size_t> Routes::one_for_each_rank(const StreamSpec& spec) {
  std::vector<std::size_t> streams(mail_.ranks());
  for (std::size_t& stream : streams) stream = add_stream(spec);
  return streams;
}

void Routes::add_outlet(std::size_t stream, int to, Topic topics) {
  add(exchange_part({stream}, {},
                    [&mail = mail_, to, topics](Wiring wiring) {
                      return make_outlet(std::move(wiring), mail, to, topics);
                    }),
      urgent);
}

std::size_t Routes::add_inlet(const StreamSpec& spec, int from, Topic topics) {
  const std::size_t stream = add_stream(spec);
  add(exchange_part({}, {stream},
                    [&mail = mail_, from, topics](Wiring wiring) {
                      return make_inlet(std::move(wiring), mail, from, topics);
                    }),
      urgent);
  return stream;
}

std::vector<std::size_t> Routes::carry(const std::vector<std::size_t>& leaving, int senders) {
  const Topic topics = mail_.new_topics(2);
  const int own = mail_.rank();
  for (int to = 0; own < senders && to < std::ssize(leaving); ++to) {
    if (to != own) add_outlet(leaving[to], to, topics);
  }
  std::vector<std::size_t> arriving;
  for (int from = 0; own < std::ssize(leaving) && from < senders; ++from)
    arriving.push_back(from == own ? leaving[own] : add_inlet(spec_of(leaving[own]), from, topics));
  return arriving;
}

std::size_t Routes::from_previous_rank(std::size_t stream) {
  const Topic topics = mail_.new_topics(2);
  add_outlet(stream, mail_.next_rank(), topics);
  return add_inlet(spec_of(stream), mail_.previous_rank(), topics);
}

std::size_t Routes::dispatched(std::size_t stream) {
  const std::vector<std::size_t> leaving = one_for_each_rank(spec_of(stream));
  add_on_leader(exchange_part({stream}, leaving, make_dispatch), urgent);
  return carry(leaving, 1).front();
}

void Routes::compact(Flow& sorted) {
  const std::size_t scattered = std::exchange(sorted.stream, add_stream(spec_of(sorted.stream)));
  blueprint_.streams[sorted.stream].holds_turns = false;
  add(exchange_part({scattered}, {sorted.stream}, make_compaction));
}

Flow Routes::on_leader(Flow flow) {
  if (flow.form == Flow::on_leader) return flow;
  flow = dealt(std::move(flow));
  const std::vector<std::size_t> arriving = carry({flow.stream}, mail_.ranks());
  Flow whole = add_flow(Flow::on_leader, *flow.designed);
  add_on_leader(exchange_part(arriving, {whole.stream}, make_interleave), urgent);
  return whole;
}

Flow Routes::dealt(Flow flow) {
  switch (flow.form) {
    case Flow::dealt: return flow;
    case Flow::by_partition: return collected(flow.stream, *flow.designed, "");
    case Flow::sorted_apart: return merged({flow}, false).front();
    case Flow::on_leader: break;
  }
  const std::size_t in_turns = add_stream(*flow.designed);
  add_on_leader(exchange_part({flow.stream}, {in_turns},
                              [size = share_.turn_size, ranks = mail_.ranks()](Wiring wiring) {
                                return make_dealer(std::move(wiring), size, ranks);
                              }),
                urgent);
  return {Flow::dealt, dispatched(in_turns), flow.designed};
}

// A merge further on may need one rank's next row while another's channel is full.
std::size_t Routes::scattered(std::size_t stream, const StreamSpec& spec, Maker make) {
  const std::vector<std::size_t> leaving = one_for_each_rank(spec);
  for (const std::size_t each : leaving)
    blueprint_.streams[each].is_elastic = spec.find(exec::kPlaceColumn).has_value();
  add(exchange_part({stream}, leaving, std::move(make)));
  const std::vector<std::size_t> arriving = carry(leaving, mail_.ranks());
  const std::size_t sliced = add_stream(spec);
  add(exchange_part(arriving, {sliced}, make_interleave), urgent);
  return sliced;
}

Flow Routes::by_partition(Flow flow) {
  if (flow.form == Flow::by_partition) return flow;
  flow = dealt(std::move(flow));
  const auto make = [&owners = share_.terms.owners](Wiring wiring) {
    return make_scatter_by_partition(std::move(wiring), owners);
  };
  return {Flow::by_partition, scattered(flow.stream, with_place(*flow.designed), make), flow.designed};
}

std::size_t Routes::by_hash(Flow flow, const std::string& key) {
  flow = dealt(std::move(flow));
  return scattered(flow.stream, *flow.designed,
                   [key](Wiring wiring) { return make_scatter_by_hash(std::move(wiring), key); });
}

std::size_t Routes::on_every_rank(Flow flow) {
  flow = dealt(std::move(flow));
  return scattered(flow.stream, *flow.designed, make_broadcast);
}

std::size_t Routes::with_turn_numbers(Flow flow) {
  flow = dealt(std::move(flow));
  const std::size_t numbered = add_stream(with_place(*flow.designed));
  add(exchange_part({flow.stream}, {numbered},
                    [&mail = mail_](Wiring wiring) { return make_turn_numbers(std::move(wiring), mail); }));
  return numbered;
}

Flow Routes::collected(std::size_t sliced, const StreamSpec& designed, const std::string& key) {
  make_elastic(sliced);
  const std::vector<std::size_t> leaving = one_for_each_rank(spec_of(sliced));
  add(exchange_part({sliced}, leaving, make_dispatch), urgent);
  const std::vector<std::size_t> arriving = carry(leaving, mail_.ranks());
  Flow whole = add_flow(Flow::dealt, designed);
  Part merge = exchange_part(arriving, {whole.stream},
                             [key](Wiring wiring) { return make_merge(std::move(wiring), key); });
  merge.is_by_turns = true;
  add(std::move(merge));
  return whole;
}

std::vector<Flow> Routes::merged(std::vector<Flow> sorted, bool keeps_keys_whole) {
  CutSpec spec{{}, keeps_keys_whole, share_.turn_size, mail_.new_topics(sorted.size())};
  std::vector<std::size_t> inputs;
  std::vector<std::size_t> slices;
  for (const Flow& flow : sorted) {
    spec.keys.push_back(flow.key);
    // The cut needs every rank's next row, which may have to wait for the whole of this rank's turn.
    make_elastic(inputs.emplace_back(flow.stream));
    slices.push_back(add_stream(spec_of(flow.stream)));
  }
  add(exchange_part(inputs, slices,
                    [spec, &mail = mail_](Wiring wiring) { return make_cut(std::move(wiring), spec, mail); }),
      urgent);
  for (std::size_t i = 0; i < sorted.size(); ++i)
    sorted[i] = collected(slices[i], *sorted[i].designed, sorted[i].key);
  return sorted;
}

std::vector<Flow> Routes::aligned(std::vector<Flow> flows, const std::vector<std::string>& keys) {
  for (std::size_t i = 0; i < flows.size(); ++i) {
    Flow& flow = flows[i];
    if (flow.form != Flow::sorted_apart || flow.key != keys[i])
      flow = {Flow::sorted_apart, with_turn_numbers(flow), flow.designed, keys[i]};
  }
  return merged(std::move(flows), true);
}

}  // namespace dsxc::cluster
