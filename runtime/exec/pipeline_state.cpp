#include "runtime/exec/pipeline_state.h"

#include <algorithm>
#include <cstring>

namespace dsxc::exec {
namespace {

const StreamSpec kBytes{.is_text = true};

}  // namespace

PipelineState::PipelineState(const PipelineSpec& spec, int nodes, const state::KeySources& key_sources,
                             const Storehouse& storehouse)
    : spec_(spec),
      size_(spec.state_size * nodes),
      bytes_(allocate_buffer(size_)),
      saved_strings_(spec.state_strings.size() * nodes),
      shelf_(kBytes, storehouse) {
  const auto put = [this](const std::string& bytes) {
    return [fetch = shelf_.put({.text = {bytes.data(), bytes.size()}})] {
      return std::string(fetch()->text.view());
    };
  };
  const state::SavedRows::Stash stash{kBatchBytes / std::clamp(nodes, 4, 128), put};
  std::memset(bytes(), 0, size_);
  for (int partition = 0; partition < nodes; ++partition) {
    char* own = bytes() + partition * spec.state_size;
    for (const StageStateSpec& stage : spec.stage_states) {
      *reinterpret_cast<state::StageState**>(own + stage.offset) = &stages_.emplace_back(
          state::SavedRows({own + stage.row_offset, stage.row_size}, stage.row_strings, stash),
          key_sources.find(stage.stage), partition);
    }
  }
}

Str& PipelineState::string_at(std::size_t index) const {
  const std::size_t per_node = spec_.state_strings.size();
  return *reinterpret_cast<Str*>(bytes() + index / per_node * spec_.state_size +
                                 spec_.state_strings[index % per_node]);
}

void PipelineState::restore_strings(Context& context) {
  for (std::size_t i = 0; i < saved_strings_.size(); ++i) string_at(i) = context.copy(saved_strings_[i]);
}

void PipelineState::save_strings() {
  for (std::size_t i = 0; i < saved_strings_.size(); ++i) saved_strings_[i] = string_at(i).view();
}

std::vector<std::string> PipelineState::copy_out() const {
  std::vector<std::string> copy = saved_strings_;
  copy.emplace_back(bytes(), size_);
  return copy;
}

void PipelineState::copy_in(std::vector<std::string> copy) {
  copy.back().copy(bytes(), size_);
  copy.pop_back();
  saved_strings_ = std::move(copy);
}

std::vector<std::int64_t> PipelineState::count_unread_rows() const {
  std::vector<std::int64_t> counts(spec_.stage_states.size());
  for (std::size_t i = 0; i < stages_.size(); ++i)
    counts[i % counts.size()] += stages_[i].saved_rows.unread();
  return counts;
}

void PipelineState::warn_of_unread_rows(const std::vector<std::int64_t>& counts, base::Log& log) const {
  for (std::size_t stage = 0; stage < counts.size(); ++stage) {
    if (counts[stage] == 0) continue;
    log.warn(Warning::unread_rows, "stage " + spec_.stage_states[stage].stage + ": " +
                                       std::to_string(counts[stage]) +
                                       " saved rows were never read with GetSavedInputRecord()");
  }
}

}  // namespace dsxc::exec
