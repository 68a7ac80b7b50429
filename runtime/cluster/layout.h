#pragma once

#include <vector>

#include "runtime/cluster/operators.h"
#include "runtime/cluster/routes.h"

namespace dsxc::cluster {

enum class Place { every_rank, by_partition, rank_by_rank, leader };

const char* name_of(Place place);

// For `Terms`.
std::vector<bool> find_plain_targets(const JobSpec& job, const base::Environment& environment);

// Decides where each of a job's operators runs. It must outlive the graph of its blueprint.
class Layout {
 public:
  Layout(launch::Workshop& workshop, Share& share, int nodes);

  launch::Blueprint take_blueprint() { return routes_.finish(); }
  const std::vector<Place>& places() const { return places_; }

 private:
  using Part = Routes::Part;

  Place lay_out(const PipelineSpec& spec);
  Place lay_out(const ReadTextSpec& spec);
  Place lay_out(const ReadDataSetSpec& spec);
  Place lay_out(const WriteTextSpec& spec);
  Place lay_out(const WriteDataSetSpec& spec);
  Place lay_out(const SortSpec& spec);
  Place lay_out(const GroupSpec& spec);
  Place lay_out(const JoinSpec& spec);
  Place lay_out(const FunnelSpec& spec);
  Place lay_out(const LookupSpec& spec);
  Place lay_out(const MarkLastSpec& spec);
  Place lay_out(const ReplicateSpec&) { return where_the_rows_are(); }
  Place lay_out(const FindRangeSpec&) { return where_the_rows_are(); }
  Place lay_out(const auto&) { return on_leader(); }

  Place on_leader();
  Place where_the_rows_are();
  Place by_ranges(const std::vector<std::string>& keys);
  Place sorting_apart(std::size_t input, const std::string& key);
  Place spread(const PipelineSpec& spec, PipelineMode mode);
  Place writing_together(std::size_t text, launch::Blueprint::Maker make);
  bool are_partitions_apart() const;

  const OperatorSpec& op() const { return workshop_.job.operators[places_.size()]; }
  Flow& input(std::size_t index = 0) { return flows_[op().inputs[index]]; }
  const StreamSpec& designed_output() const { return workshop_.job.streams[op().outputs.front()]; }
  // The operator's own, with new flows for its outputs.
  Part part(std::vector<std::size_t> inputs, Flow::Form form);
  // One that does some of the operator's work.
  Part helper(std::vector<std::size_t> inputs, std::vector<std::size_t> outputs,
              launch::Blueprint::Maker make);

  launch::Workshop& workshop_;
  Share& share_;
  int nodes_;
  Routes routes_;
  std::vector<Flow> flows_;  // of the job's streams
  std::vector<Place> places_;
};

}  // namespace dsxc::cluster
