#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "runtime/exec/operator.h"
#include "runtime/exec/pipeline_state.h"
#include "runtime/exec/report_log.h"

namespace dsxc::exec {

// What all of a job's pipelines share.
struct PipelineShared {
  const PipelineFunction* functions;
  const std::vector<std::string>& secret_sites;
  std::vector<Str> parameters;
  std::vector<std::atomic<std::uint64_t>> link_rows;
  state::KeySources key_sources;
};

// Takes chunks through one generated function: on all threads at once or, if it has state, in order.
// Either way, what the chunks report is logged in their order.
class PipelineOperator : public Operator {
 public:
  PipelineOperator(Wiring connections, const PipelineSpec& spec, PipelineShared& shared);

  Task claim() override;
  bool is_done() const override { return has_taken_all() && !has_trigger_to_come(); }
  bool needs_main_thread() const override { return spec_.needs_main_thread; }
  void prepare() override { state_.warn_of_unread_rows(state_.count_unread_rows(), wiring.environment.log); }
  void summarize() override { log_.summarize(); }

 protected:
  // Takes each chunk's in their order, and gives whether its rows may go on.
  virtual bool account_for(const std::vector<Report>& reports, const ChunkExtent& extent);
  bool has_chunks_in_flight() const { return !in_flight_.empty(); }
  PipelineState& state() { return state_; }

 private:
  struct Chunk {
    BatchPtr input;
    Phase phase;
    std::vector<std::size_t> tickets;
    std::vector<BatchPtr> outputs;
    std::vector<Report> reports;
    std::vector<std::uint64_t> link_rows;
    std::size_t rows = 0;
    ChunkExtent extent;
    bool is_finished = false;
  };

  bool has_taken_all() const { return !current_ && wiring.inputs.front()->has_ended(); }
  bool has_trigger_to_come() const { return spec_.has_triggers && phase_ != Phase::after; }
  std::optional<Phase> next_phase() const;
  BatchPtr take_input();
  void advance(std::size_t rows);
  void run(Chunk& chunk);
  void locate(Chunk& chunk, const Batch& batch, std::span<const RecordSpan> records) const;
  bool retire(const Chunk& chunk);

  const PipelineSpec& spec_;
  PipelineShared& shared_;
  PipelineState state_;
  std::optional<Phase> phase_;  // of the latest chunk
  BatchPtr current_;            // a batch that is taken in slices
  std::size_t rows_taken_ = 0;
  std::size_t slice_rows_ = 64;
  std::atomic<std::size_t> text_size_hint_ = 0;
  std::deque<Chunk> in_flight_;
  bool is_halted_ = false;
  bool has_places_ = input().find(kPlaceColumn).has_value();
  ReportLog log_;
};

}  // namespace dsxc::exec
