#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/abi/basic.h"
#include "runtime/abi/context.h"
#include "runtime/abi/value.h"

// What a generated pipeline is called with.
namespace dsxc {

// A null's value is zero or empty, so it is safe to compute with.
struct ColumnData {
  void* values = nullptr;
  std::uint8_t* nulls = nullptr;  // a byte for each row, if the column is nullable
};

// A record's place in a block of text, without its terminator.
struct RecordSpan {
  std::uint32_t begin;
  std::uint32_t end;
};

// Takes rows, with room for as many as came in and one for each pass of a loop, or text.
struct Sink {
  const ColumnData* columns = nullptr;
  std::size_t rows = 0;
  char* cursor = nullptr;
  char* limit = nullptr;
  // Moves the text to a buffer with `size` bytes free after `cursor`, and updates both ends.
  void (*grow)(Sink* sink, std::size_t size) = nullptr;
  std::uint32_t* origins = nullptr;  // each row's input row, if the pipeline is by partition
};

// A Transformer's loop can make any number of rows, so it pauses, and carries on in the next chunk.
struct LoopBudget {
  std::size_t passes;
  std::size_t memory;     // of the Context
  std::size_t rows_done;  // a pause lowers it to the row that is unfinished
};

// Triggers run in calls of their own, one for each partition.
enum class Phase : std::int32_t { rows, before, after };

struct Frame {
  std::size_t rows;
  const ColumnData* columns;
  const char* text;
  const RecordSpan* records;
  Str file_name;
  std::int32_t file_number;
  std::uint64_t first_record;
  Sink* const* sinks;
  std::uint64_t* link_rows;
  const Str* parameters;
  char* state;
  LoopBudget* loop;
  std::int32_t nodes;
  Phase phase;
  std::int32_t partition;
};

using PipelineFunction = void (*)(Context* context, const Frame* frame);

struct OperatorSpec;
namespace launch {
struct RoutineCall;
}
namespace exec {
class Operator;
struct Wiring;
}  // namespace exec
namespace state {
class KeySources;
}

// The parts of the runtime that only some jobs link: BASIC before or after the job, and databases.
struct JobExtras {
  void (*run_routine)(const launch::RoutineCall* call, basic::Function routine);
  basic::Function before;
  basic::Function after;
  exec::Operator* (*make_database_operator)(exec::Wiring* wiring, const OperatorSpec* spec,
                                            state::KeySources* keys);
};

// The one symbol that a job's object file exports.
struct CompiledJob {
  const char* plan;
  std::size_t plan_size;
  const PipelineFunction* pipelines;
  JobExtras extras;
};
inline constexpr const char* kCompiledJobSymbol = "dsxc_job";

}  // namespace dsxc
