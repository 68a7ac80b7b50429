#pragma once

#include "runtime/launch/reports.h"
#include "runtime/launch/stop_request.h"
#include "runtime/launch/workshop.h"

namespace dsxc::launch {

// How far a run has got. One that fails while it commits stays there.
enum class Milestone { started, failed, committing, committed };

// The other ranks, as the run of rank 0 sees them. It makes these calls in order, or skips to the last three.
class Cluster {
 public:
  virtual ~Cluster() = default;

  // Throws JobError unless all ranks are about to run the same job. Nothing has changed yet.
  virtual void meet(Workshop& workshop, base::Environment& environment, StopRequests& requests) = 0;
  virtual Blueprint lay_out(const base::Environment& environment) = 0;
  // Null if there is no other.
  virtual exec::Peers* start_ranks() = 0;
  // Until all have prepared their share of the targets.
  virtual void await_ranks() = 0;
  virtual void note(Milestone reached) = 0;

  // Into the workshop's, once.
  virtual void add_up_figures() = 0;
  virtual void describe_ranks(Outcome& outcome) = 0;
  virtual void end(int status) = 0;
};

}  // namespace dsxc::launch
