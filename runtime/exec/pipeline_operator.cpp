#include "runtime/exec/pipeline_operator.h"

#include <algorithm>

#include "runtime/abi/buffer.h"
#include "runtime/exec/record_scan.h"
#include "runtime/state/routine_call.h"

namespace dsxc::exec {
namespace {

constexpr std::size_t kSliceBytes = std::size_t{1} << 21;

// One output of one chunk, while the generated code fills it.
struct OpenOutput : Sink {
  OpenOutput(const StreamSpec& spec, std::size_t capacity, std::size_t text_size)
      : stream(spec), batch(make_batch(spec, 0)) {
    for (std::size_t i = 0; i < spec.columns.size(); ++i)
      batch->columns[i] = batch->allocate(spec.columns[i], capacity);
    columns = batch->columns.data();
    grow = [](Sink* sink, std::size_t size) { static_cast<OpenOutput*>(sink)->make_room(size); };
    if (spec.is_text) make_room(text_size);
  }

  void make_room(std::size_t size) {
    const std::size_t used = cursor - text.get();
    const std::size_t capacity = 2 * used + size;
    Buffer larger = allocate_buffer(capacity);
    std::copy_n(text.get(), used, larger.get());
    text = std::move(larger);
    cursor = text.get() + used;
    limit = text.get() + capacity;
  }

  void note_origins(std::size_t capacity) {
    origins = static_cast<std::uint32_t*>(batch->allocate({.storage = Storage::u32}, capacity).values);
  }

  void take_places_from(const Batch& input) const {
    const auto* places = input.values<std::uint64_t>(input.columns.size() - 1);
    std::transform(origins, origins + rows, static_cast<std::uint64_t*>(batch->columns.back().values),
                   [&](std::uint32_t origin) { return places[origin]; });
  }

  BatchPtr close(const Owners& strings, bool ends_turn) {
    batch->ends_turn = ends_turn;
    if (stream.is_text) {
      batch->text = {text.get(), static_cast<std::size_t>(cursor - text.get())};
      batch->strings = {text};
      return batch;
    }
    batch->rows = rows;
    if (std::ranges::count(stream.columns, Storage::bytes, &ColumnSpec::storage) > 0)
      batch->strings = strings;
    return batch;
  }

  const StreamSpec& stream;
  std::shared_ptr<Batch> batch;
  Buffer text;
};

// Before each record, and before the end.
std::vector<std::size_t> count_lines(Str text, std::span<const RecordSpan> records) {
  std::vector<std::size_t> lines = {0};
  for (const auto [begin, end] : records)
    lines.push_back(lines.back() + 1 + std::count(text.data + begin, text.data + end, '\n'));
  return lines;
}

}  // namespace

PipelineOperator::PipelineOperator(Wiring connections, const PipelineSpec& spec, PipelineShared& shared)
    : Operator(std::move(connections)),
      spec_(spec),
      shared_(shared),
      state_(spec, wiring.environment.nodes, shared.key_sources, wiring.storehouse),
      log_(wiring.environment, shared.secret_sites, wiring.stage) {}

std::optional<Phase> PipelineOperator::next_phase() const {
  if (spec_.has_triggers && !phase_) return Phase::before;
  if (current_ || wiring.inputs.front()->is_ready()) return Phase::rows;
  return has_taken_all() && has_trigger_to_come() ? std::optional(Phase::after) : std::nullopt;
}

Task PipelineOperator::claim() {
  if (is_halted_ || (spec_.state_size > 0 && !in_flight_.empty())) return {};
  const std::optional<Phase> phase = next_phase();
  if (!phase || !std::ranges::all_of(wiring.outputs, &Channel::has_room)) return {};
  phase_ = phase;
  Chunk& chunk =
      in_flight_.emplace_back(phase == Phase::rows ? take_input() : make_batch(input(), 0), *phase);
  for (Channel* channel : wiring.outputs) chunk.tickets.push_back(channel->reserve());
  return {[this, &chunk] { run(chunk); },
          [this, &chunk] {
            chunk.is_finished = true;
            for (; !is_halted_ && !in_flight_.empty() && in_flight_.front().is_finished;
                 in_flight_.pop_front())
              is_halted_ = !retire(in_flight_.front());
          },
          spec_.state_size > 0};
}

// A variable that grows from row to row leaves each of its values in the chunk's memory. So where strings
// are carried, a chunk has only as many rows as fit a few megabytes at the last one's rate.
BatchPtr PipelineOperator::take_input() {
  if (spec_.state_strings.empty() && !spec_.loops) return wiring.inputs.front()->take();
  if (!current_) current_ = wiring.inputs.front()->take();
  return slice(*current_, input(), rows_taken_, std::min(slice_rows_, current_->rows - rows_taken_));
}

void PipelineOperator::advance(std::size_t rows) {
  if (!current_) return;
  rows_taken_ += rows;
  if (rows_taken_ < current_->rows) return;
  current_ = nullptr;
  rows_taken_ = 0;
}

void PipelineOperator::run(Chunk& chunk) {
  const BatchPtr batch = std::move(chunk.input);
  const std::vector<RecordSpan> records = scan_records(batch->text, spec_.framing);
  chunk.rows = input().is_text ? std::min(records.size(), batch->most_records) : batch->rows;
  chunk.link_rows.resize(shared_.link_rows.size());

  const std::size_t passes = spec_.loops ? kBatchRows : 0;
  std::deque<OpenOutput> outputs;
  std::vector<Sink*> sinks;
  sinks.reserve(wiring.outputs.size());
  for (const Channel* channel : wiring.outputs) {
    sinks.push_back(&outputs.emplace_back(channel->stream(), chunk.rows + passes, text_size_hint_));
    if (spec_.is_by_partition) outputs.back().note_origins(chunk.rows + passes);
  }
  Context context;
  context.settings = wiring.environment.settings;
  state_.restore_strings(context);
  const std::size_t carried_bytes = context.memory_size();
  LoopBudget loop{passes, 2 * carried_bytes + kSliceBytes, chunk.rows};
  Frame frame{.rows = chunk.rows,
              .columns = batch->columns.data(),
              .text = batch->text.data,
              .records = records.data(),
              .file_name = batch->file_name,
              .file_number = batch->file_number,
              .first_record = batch->first_record,
              .sinks = sinks.data(),
              .link_rows = chunk.link_rows.data(),
              .parameters = shared_.parameters.data(),
              .state = state_.bytes(),
              .loop = &loop,
              .nodes = wiring.environment.nodes,
              .phase = chunk.phase};
  // The JIT puts optimised code in place while the job runs.
  const PipelineFunction function = __atomic_load_n(shared_.functions + spec_.function, __ATOMIC_ACQUIRE);
  try {
    for (; frame.partition < (chunk.phase == Phase::rows ? 1 : frame.nodes); ++frame.partition)
      function(&context, &frame);
  } catch (...) {
    state::report_routine_exception();
  }
  state_.save_strings();
  chunk.extent.ends_turn = batch->ends_turn && loop.rows_done == chunk.rows;
  chunk.rows = loop.rows_done;
  if ((!spec_.state_strings.empty() || spec_.loops) && chunk.rows > 0) {
    slice_rows_ = std::clamp<std::size_t>(
        std::max(kSliceBytes, carried_bytes) * chunk.rows / (context.memory_size() - carried_bytes + 1), 1,
        std::min(2 * slice_rows_, 4 * kBatchRows));
  }

  Owners strings = batch->strings;
  std::ranges::move(context.take_memory(), std::back_inserter(strings));
  std::size_t longest_text = 0;
  for (OpenOutput& output : outputs) {
    if (has_places_) output.take_places_from(*batch);
    chunk.outputs.push_back(output.close(strings, chunk.extent.ends_turn));
    longest_text = std::max(longest_text, chunk.outputs.back()->text.size);
  }
  text_size_hint_ = longest_text + longest_text / 4;
  chunk.reports = context.take_reports();
  locate(chunk, *batch, records);
}

void PipelineOperator::locate(Chunk& chunk, const Batch& batch, std::span<const RecordSpan> records) const {
  const std::vector<std::size_t> lines =
      spec_.framing.kind == Framing::csv ? count_lines(batch.text, records) : std::vector<std::size_t>();
  const auto lines_before = [&](std::size_t row) { return lines.empty() ? row : lines[row]; };
  for (Report& report : chunk.reports) {
    for (Report::Example& example : report.examples) {
      example.row = has_places_ ? batch.values<std::uint64_t>(batch.columns.size() - 1)[example.row]
                                : lines_before(example.row);
    }
  }
  if (input().is_text) chunk.extent.file_name = batch.file_name.view();
  chunk.extent.first_line = batch.first_line;
  chunk.extent.lines = lines_before(chunk.rows);
  chunk.extent.is_of_trigger = chunk.phase != Phase::rows;
}

bool PipelineOperator::account_for(const std::vector<Report>& reports, const ChunkExtent& extent) {
  log_.add(reports, extent);
  return true;
}

// A chunk's rows go on only now, so that nothing downstream sees rows from after an abort.
bool PipelineOperator::retire(const Chunk& chunk) {
  if (!account_for(chunk.reports, chunk.extent)) return false;
  if (input().is_text) wiring.storehouse.usage.rows += chunk.rows;
  advance(chunk.rows);
  for (std::size_t i = 0; i < chunk.link_rows.size(); ++i) {
    if (chunk.link_rows[i] > 0) shared_.link_rows[i] += chunk.link_rows[i];
  }
  for (std::size_t i = 0; i < chunk.outputs.size(); ++i)
    wiring.outputs[i]->fill(chunk.tickets[i], {chunk.outputs[i]});
  return true;
}

}  // namespace dsxc::exec
