#include "runtime/cluster/layout.h"

#include <algorithm>
#include <array>

#include "runtime/base/errors.h"
#include "runtime/io/operators.h"
#include "runtime/operators/group_parts.h"

namespace dsxc::cluster {
namespace {

using exec::Wiring;
using io::Targets;

const StreamSpec kBytes{.is_text = true};

bool has_plain_target(const OperatorSpec& op, const base::Environment& environment) {
  try {
    if (const auto* set = std::get_if<WriteDataSetSpec>(&op.work))
      return !io::place_of(environment.path(op.stage, set->path)).empty();
    const auto* text = std::get_if<WriteTextSpec>(&op.work);
    return text && text->has_file && text->command.empty() && text->utf16 == Utf16::none &&
           !text->framing.has_blocks() && !io::place_of(io::path_of(environment, op.stage, *text)).empty();
  } catch (const JobError&) {
    return false;  // its operator then says why
  }
}

}  // namespace

const char* name_of(Place place) {
  static constexpr std::array kNames = {"every rank", "by partition", "rank by rank", "rank 0"};
  return kNames[static_cast<std::size_t>(place)];
}

std::vector<bool> find_plain_targets(const JobSpec& job, const base::Environment& environment) {
  std::vector<bool> found;
  found.reserve(job.operators.size());
  for (const OperatorSpec& op : job.operators) found.push_back(has_plain_target(op, environment));
  return found;
}

Layout::Layout(launch::Workshop& workshop, Share& share, int nodes)
    : workshop_(workshop), share_(share), nodes_(nodes), routes_(share), flows_(workshop.job.streams.size()) {
  for (const OperatorSpec& spec : workshop.job.operators) {
    routes_.begin_stage(spec.stage);
    places_.push_back(std::visit([this](const auto& work) { return lay_out(work); }, spec.work));
  }
}

Layout::Part Layout::part(std::vector<std::size_t> inputs, Flow::Form form) {
  Part own = workshop_.part(places_.size());
  own.inputs = std::move(inputs);
  for (std::size_t& output : own.outputs) {
    Flow& flow = flows_[output] = routes_.add_flow(form, workshop_.job.streams[output]);
    output = flow.stream;
    // A branch of a fork may have to wait for another.
    if (own.outputs.size() > 1) routes_.make_elastic(output);
  }
  return own;
}

Layout::Part Layout::helper(std::vector<std::size_t> inputs, std::vector<std::size_t> outputs,
                            launch::Blueprint::Maker make) {
  return {op().stage, std::move(inputs), std::move(outputs), &workshop_.usage[places_.size()],
          std::move(make)};
}

bool Layout::are_partitions_apart() const {
  const std::vector<int>& owners = share_.terms.owners;
  return std::ranges::adjacent_find(owners, std::not_equal_to()) != owners.end();
}

Place Layout::on_leader() {
  std::vector<std::size_t> inputs;
  inputs.reserve(op().inputs.size());
  for (const std::size_t stream : op().inputs) inputs.push_back(routes_.on_leader(flows_[stream]).stream);
  routes_.add_on_leader(part(inputs, Flow::on_leader));
  return Place::leader;
}

Place Layout::where_the_rows_are() {
  std::vector<std::size_t> inputs;
  inputs.reserve(op().inputs.size());
  for (const std::size_t stream : op().inputs) inputs.push_back(routes_.dealt(flows_[stream]).stream);
  routes_.add(part(inputs, Flow::dealt));
  return Place::every_rank;
}

Place Layout::by_ranges(const std::vector<std::string>& keys) {
  std::vector<Flow> flows;
  flows.reserve(keys.size());
  for (const std::size_t stream : op().inputs) flows.push_back(flows_[stream]);
  std::vector<std::size_t> inputs;
  inputs.reserve(keys.size());
  for (const Flow& flow : routes_.aligned(flows, keys)) inputs.push_back(flow.stream);
  Part own = part(inputs, Flow::dealt);
  own.is_by_turns = true;
  routes_.add(std::move(own));
  return Place::every_rank;
}

// The ranks' rows are merged only when it is known what the next operator needs.
Place Layout::sorting_apart(std::size_t input, const std::string& key) {
  const Flow& sorted = flows_[op().outputs.front()] = routes_.add_sorted_flow(designed_output(), key, input);
  routes_.add(helper({input}, {sorted.stream}, workshop_.part(places_.size()).make));
  return Place::every_rank;
}

Place Layout::lay_out(const PipelineSpec& spec) {
  if (spec.state_size == 0) return spread(spec, PipelineMode::anywhere);
  if (spec.is_by_partition && are_partitions_apart()) return spread(spec, PipelineMode::by_partition);
  // Key sources, saved rows and whatever a routine keeps cannot go to another process.
  const bool can_pass_state = spec.stage_states.empty() && !spec.needs_main_thread;
  return can_pass_state && input().form != Flow::on_leader ? spread(spec, PipelineMode::rank_by_rank)
                                                           : on_leader();
}

Place Layout::spread(const PipelineSpec& spec, PipelineMode mode) {
  const bool is_sliced = mode == PipelineMode::by_partition;
  const Flow rows = is_sliced ? routes_.by_partition(input()) : routes_.dealt(input());
  const exchange::Topic topics = share_.mail.new_topics(kPipelineTopics);
  Part own = part({rows.stream}, rows.form);
  own.make = [this, &spec, mode, topics](Wiring wiring, Targets&) {
    return make_pipeline(std::move(wiring), spec, workshop_.shared, mode, share_, topics);
  };
  routes_.add(std::move(own), mode == PipelineMode::rank_by_rank ? Routes::urgent : Routes::usual);
  routes_.add_on_leader(helper({}, {},
                               [this, mode, topics](Wiring wiring, Targets&) {
                                 return make_ledger(std::move(wiring), workshop_.shared, mode, share_,
                                                    topics);
                               }),
                        Routes::urgent);
  // It may have given its rows other partitions.
  for (const std::size_t stream : op().outputs) flows_[stream] = routes_.dealt(flows_[stream]);
  return is_sliced                        ? Place::by_partition
         : mode == PipelineMode::anywhere ? Place::every_rank
                                          : Place::rank_by_rank;
}

Place Layout::lay_out(const ReadTextSpec& spec) {
  if (!spec.commands.empty() || !spec.filter.empty()) return on_leader();
  const Flow places = routes_.add_flow(Flow::on_leader, designed_output());
  routes_.add_on_leader(helper({}, {places.stream},
                               [this, &spec](Wiring wiring, Targets&) {
                                 const auto notify = share_.notifier(wiring);
                                 return io::make_operator(std::move(wiring), spec,
                                                          {share_.turn_size.bytes, notify});
                               }),
                        Routes::urgent);
  Part fetch = part({routes_.dealt(places).stream}, Flow::dealt);
  fetch.make = [this, &spec](Wiring wiring, Targets&) {
    return make_text_fetch(std::move(wiring), spec, share_);
  };
  routes_.add(std::move(fetch));
  return Place::every_rank;
}

Place Layout::lay_out(const ReadDataSetSpec& spec) {
  const std::size_t places = routes_.add_stream(kBytes);
  routes_.add_on_leader(helper({}, {places},
                               [this, &spec](Wiring wiring, Targets&) {
                                 return make_page_list(std::move(wiring), spec, share_);
                               }),
                        Routes::urgent);
  routes_.add(part({routes_.dispatched(places)}, Flow::dealt));
  return Place::every_rank;
}

Place Layout::writing_together(std::size_t text, launch::Blueprint::Maker make) {
  const std::size_t baton = routes_.add_stream(kBytes);
  routes_.add(helper({text, routes_.from_previous_rank(baton)}, {baton}, std::move(make)));
  return Place::every_rank;
}

Place Layout::lay_out(const WriteTextSpec& spec) {
  if (!share_.terms.has_plain_target[places_.size()] || input().form == Flow::on_leader) return on_leader();
  return writing_together(routes_.dealt(input()).stream, [this, &spec](Wiring wiring, Targets& targets) {
    return make_text_writer(std::move(wiring), spec, targets, share_);
  });
}

Place Layout::lay_out(const WriteDataSetSpec& spec) {
  if (!share_.terms.has_plain_target[places_.size()]) return on_leader();
  const Flow rows = routes_.dealt(input());
  std::size_t blocks = routes_.add_stream(kBytes);
  routes_.add(helper({rows.stream}, {blocks}, [&spec](Wiring wiring, Targets&) {
    return make_page_encoder(std::move(wiring), spec);
  }));
  if (!share_.disk.empty()) {
    const std::size_t pages = std::exchange(blocks, routes_.add_stream(kBytes));
    routes_.add(helper({pages}, {blocks}, [this, &spec](Wiring wiring, Targets& targets) {
      return make_part_writer(std::move(wiring), spec, targets, share_);
    }));
  }
  return writing_together(blocks, [this, &spec, link = rows.designed](Wiring wiring, Targets& targets) {
    return make_block_writer(std::move(wiring), spec, *link, targets, share_);
  });
}

Place Layout::lay_out(const SortSpec& spec) {
  if (!spec.is_needed_on_one_node && nodes_ == 1) return where_the_rows_are();
  sorting_apart(routes_.with_turn_numbers(input()), spec.key);
  routes_.compact(flows_[op().outputs.front()]);
  return Place::every_rank;
}

Place Layout::lay_out(const GroupSpec& spec) {
  if (spec.is_by_runs) return spec.has_sorted_input ? by_ranges({spec.key}) : on_leader();
  const std::optional<StreamSpec> of_parts = operators::stream_of_parts(spec, designed_output());
  // With many groups, each rank would have nearly all of them.
  if (!of_parts || !spec.expects_few) return sorting_apart(routes_.by_hash(input(), spec.key), spec.key);

  // A group's other columns are its first row's, and so those of the part with the least place.
  const std::size_t rows = routes_.with_turn_numbers(input());
  const Flow parts = routes_.add_sorted_flow(routes_.keep(*of_parts), spec.key, rows);
  routes_.add(helper({rows}, {parts.stream}, [&spec](Wiring wiring, Targets&) {
    return operators::make_part_of_group(std::move(wiring), spec);
  }));
  Part combination = part({routes_.aligned({parts}, {spec.key}).front().stream}, Flow::dealt);
  combination.make = [&spec](Wiring wiring, Targets&) {
    return operators::make_combination_of_parts(std::move(wiring), spec);
  };
  combination.is_by_turns = true;
  routes_.add(std::move(combination));
  return Place::every_rank;
}

Place Layout::lay_out(const JoinSpec& spec) {
  return spec.has_sorted_inputs ? by_ranges({spec.left_key, spec.right_key}) : on_leader();
}

Place Layout::lay_out(const FunnelSpec& spec) {
  return spec.key.empty() ? where_the_rows_are() : by_ranges(std::vector(op().inputs.size(), spec.key));
}

Place Layout::lay_out(const LookupSpec&) {
  const std::size_t stream = routes_.dealt(input(0)).stream;
  routes_.add(part({stream, routes_.on_every_rank(input(1))}, Flow::dealt));
  return Place::every_rank;
}

Place Layout::lay_out(const MarkLastSpec& spec) {
  if (spec.has_sorted_input) return by_ranges({spec.key});
  if (!spec.is_per_partition || !are_partitions_apart() || !input().designed->find(kPartitionColumn))
    return on_leader();
  routes_.add(part({routes_.by_partition(input()).stream}, Flow::by_partition));
  return Place::by_partition;
}

}  // namespace dsxc::cluster
