#pragma once

#include <deque>
#include <string>
#include <vector>

#include "runtime/abi/buffer.h"
#include "runtime/abi/plan.h"
#include "runtime/base/log.h"
#include "runtime/exec/shelf.h"
#include "runtime/state/stage_state.h"

namespace dsxc::exec {

// What a pipeline carries from chunk to chunk, for every partition.
class PipelineState {
 public:
  PipelineState(const PipelineSpec& spec, int nodes, const state::KeySources& key_sources,
                const Storehouse& storehouse);

  char* bytes() const { return bytes_.get(); }
  // A string in the state points into a chunk's memory, so it moves from each chunk to the next.
  void restore_strings(Context& context);
  void save_strings();
  // For each of the stages that have a state.
  std::vector<std::int64_t> count_unread_rows() const;
  void warn_of_unread_rows(const std::vector<std::int64_t>& counts, base::Log& log) const;

  // For a pipeline with no stage states, which another process is to carry on with.
  std::vector<std::string> copy_out() const;
  void copy_in(std::vector<std::string> copy);

 private:
  Str& string_at(std::size_t index) const;

  const PipelineSpec& spec_;
  std::size_t size_;
  Buffer bytes_;
  std::vector<std::string> saved_strings_;
  Shelf shelf_;                           // for saved rows
  std::deque<state::StageState> stages_;  // partition by partition
};

}  // namespace dsxc::exec
