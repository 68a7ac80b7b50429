#include "compiler/codegen/pipeline.h"

#include <algorithm>

namespace dsxc::codegen {

PipelineGenerator::PipelineGenerator(Emitter& emitter, const passes::Plan& whole,
                                     const passes::Pipeline& pipeline, PipelineSpec& spec)
    : e(emitter), plan(whole), pipeline_(pipeline), spec_(spec) {}

void PipelineGenerator::generate() {
  for (const std::size_t index : pipeline_.steps) {
    const passes::Step& step = plan.steps[index];
    const auto* map = std::get_if<passes::MapStep>(&step.work);
    if (map && map->is_ordered()) layouts_[&step] = lay_out_state(plan, step, spec_);
  }
  open_outputs();
  if (spec_.has_triggers) run_triggers();
  llvm::Value* index = e.local(e.getInt64Ty(), "index");
  e.CreateStore(e.getInt64(0), index);
  llvm::BasicBlock* head = e.block("next");
  llvm::BasicBlock* body = e.block("row");
  done_ = e.block("done");
  e.enter(head);
  row_ = e.CreateLoad(e.getInt64Ty(), index);
  e.CreateCondBr(e.CreateICmpULT(row_, e.frame_member(e.getInt64Ty(), offsetof(Frame, rows))), body, done_);

  e.SetInsertPoint(body);
  e.call("dsxc_set_row", {row_});
  take_row(row_);
  e.CreateStore(e.CreateNUWAdd(row_, e.getInt64(1)), index);
  e.CreateBr(head);

  done_->moveAfter(e.GetInsertBlock());
  e.SetInsertPoint(done_);
  close_outputs();
  e.CreateRetVoid();
}

// Such a call has no rows.
void PipelineGenerator::run_triggers() {
  llvm::Value* phase = e.frame_member(e.getInt32Ty(), offsetof(Frame, phase));
  e.rarely(e.CreateICmpNE(phase, e.getInt32(static_cast<int>(Phase::rows))), [&] {
    for (const std::size_t index : pipeline_.steps) {
      const auto* map = std::get_if<passes::MapStep>(&plan.steps[index].work);
      if (map && map->body.has_triggers()) generate_triggers(*this, plan.steps[index], *map);
    }
  });
}

void PipelineGenerator::pause_if_spent(Emitter::Code code) {
  llvm::Value* budget = e.frame_member(e.getPtrTy(), offsetof(Frame, loop));
  e.leave_if(e.call("dsxc_loop_must_pause", {budget}), done_, [&] {
    e.CreateStore(row_, e.offset(budget, offsetof(LoopBudget, rows_done)));
    code();
  });
}

llvm::Value* PipelineGenerator::state_of(llvm::Value* partition) {
  llvm::Value* start = e.CreateMul(e.CreateZExt(partition, e.getInt64Ty()), e.getInt64(spec_.state_size));
  return e.CreatePtrAdd(e.frame_member(e.getPtrTy(), offsetof(Frame, state)), start);
}

void PipelineGenerator::open_outputs() {
  llvm::Value* sinks = e.frame_member(e.getPtrTy(), offsetof(Frame, sinks));
  for (const std::size_t stream : pipeline_.outputs) {
    llvm::Value* sink =
        e.hoisted([&] { return e.load_at(e.getPtrTy(), sinks, outputs_.size() * sizeof(Sink*)); });
    llvm::Value* start =
        plan.streams[stream].is_text ? e.load_at(e.getPtrTy(), sink, offsetof(Sink, cursor)) : e.getInt64(0);
    const Output& output = outputs_[stream] = {sink, e.local(start->getType(), "position")};
    e.CreateStore(start, output.position);
  }
}

void PipelineGenerator::close_outputs() {
  for (const auto& [stream, output] : outputs_) {
    const bool is_text = plan.streams[stream].is_text;
    llvm::Value* end =
        e.CreateLoad(is_text ? static_cast<llvm::Type*>(e.getPtrTy()) : e.getInt64Ty(), output.position);
    e.CreateStore(end, e.offset(output.sink, is_text ? offsetof(Sink, cursor) : offsetof(Sink, rows)));
  }
  for (const auto& [link, counter] : link_counters_) {
    llvm::Value* counts = e.frame_member(e.getPtrTy(), offsetof(Frame, link_rows));
    llvm::Value* rows = e.CreateLoad(e.getInt64Ty(), counter);
    e.CreateStore(rows, e.offset(counts, link * sizeof(std::uint64_t)));
  }
}

Location PipelineGenerator::element(llvm::Value* columns, const std::vector<ir::Field>& fields,
                                    std::size_t column, llvm::Value* row) {
  const auto array = [&](std::size_t member) {
    const auto read = [&] { return e.load_at(e.getPtrTy(), columns, column * sizeof(ColumnData) + member); };
    return e.is_wide() ? read() : e.hoisted(read);
  };
  const ir::Field& field = fields[column];
  llvm::Value* values = array(offsetof(ColumnData, values));
  llvm::Value* payload = e.CreatePtrAdd(values, e.CreateMul(row, e.getInt64(field.type.bits() / 8)));
  return {field.type, payload,
          field.is_nullable ? e.CreatePtrAdd(array(offsetof(ColumnData, nulls)), row) : nullptr};
}

void PipelineGenerator::take_row(llvm::Value* index) {
  const passes::Step& head = plan.steps[pipeline_.steps.front()];
  if (const auto* parse = std::get_if<passes::ParseStep>(&head.work); parse && parse->source.empty()) {
    llvm::Value* span =
        e.CreateGEP(e.getInt64Ty(), e.frame_member(e.getPtrTy(), offsetof(Frame, records)), index);
    static_assert(sizeof(RecordSpan) == sizeof(std::uint64_t));
    const auto bound = [&](std::size_t member) {
      return e.CreateZExt(e.load_at(e.getInt32Ty(), span, member), e.getInt64Ty());
    };
    llvm::Value* begin = bound(offsetof(RecordSpan, begin));
    llvm::Value* size = e.CreateSub(bound(offsetof(RecordSpan, end)), begin);
    return generate_parser(
        *this, head, *parse,
        e.string(e.CreatePtrAdd(e.frame_member(e.getPtrTy(), offsetof(Frame, text)), begin), size), index);
  }
  const std::vector<ir::Field>& fields = plan.streams[head.inputs.front()].fields;
  llvm::Value* columns = e.frame_member(e.getPtrTy(), offsetof(Frame, columns));
  Row row;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Held read = [=, this, &fields] { return e.load(element(columns, fields, i, index)); };
    row.emplace(fields[i].name, e.is_wide() ? read : e.hold(read()));
  }
  send(head.inputs.front(), row);
}

void PipelineGenerator::send(std::size_t stream, const Row& row) {
  if (const auto found = outputs_.find(stream); found != outputs_.end()) {
    const Output& output = found->second;
    const std::vector<ir::Field>& fields = plan.streams[stream].fields;
    llvm::Value* columns =
        e.hoisted([&] { return e.load_at(e.getPtrTy(), output.sink, offsetof(Sink, columns)); });
    llvm::Value* index = e.CreateLoad(e.getInt64Ty(), output.position);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Value value = row.at(fields[i].name)();
      e.store(element(columns, fields, i, index), value);
    }
    if (spec_.is_by_partition) {
      llvm::Value* origins =
          e.hoisted([&] { return e.load_at(e.getPtrTy(), output.sink, offsetof(Sink, origins)); });
      e.CreateStore(e.CreateTrunc(row_, e.getInt32Ty()), e.CreateGEP(e.getInt32Ty(), origins, index));
    }
    e.CreateStore(e.CreateNUWAdd(index, e.getInt64(1)), output.position);
    return;
  }
  const auto reads_it = [&](std::size_t index) { return plan.steps[index].inputs.front() == stream; };
  const passes::Step& step = plan.steps[*std::ranges::find_if(pipeline_.steps, reads_it)];
  e.set_site(step.stage);
  e.enter(e.block("begin"));
  if (const auto* map = std::get_if<passes::MapStep>(&step.work))
    return generate_step(*this, step, *map, row);
  if (const auto* parse = std::get_if<passes::ParseStep>(&step.work))
    return generate_step(*this, step, *parse, row);
  generate_step(*this, step, std::get<passes::FormatStep>(step.work), row);
}

void PipelineGenerator::count_row(std::size_t link) {
  llvm::Value* counter = link_counters_[link] = e.local(e.getInt64Ty(), "rows");
  e.hoisted([&] { return e.CreateStore(e.getInt64(0), counter); });
  e.CreateStore(e.CreateNUWAdd(e.CreateLoad(e.getInt64Ty(), counter), e.getInt64(1)), counter);
}

bool PipelineGenerator::formats_text() const {
  return std::ranges::any_of(pipeline_.steps, [&](std::size_t step) {
    return std::holds_alternative<passes::FormatStep>(plan.steps[step].work);
  });
}

bool PipelineGenerator::is_read(std::size_t stream, const std::string& column) const {
  return std::ranges::count(plan.streams[stream].fields, column, &ir::Field::name) > 0;
}

llvm::Value* PipelineGenerator::begin_text(std::size_t stream, llvm::Value* most) {
  const Output& output = outputs_.at(stream);
  llvm::Value* cursor = e.CreateLoad(e.getPtrTy(), output.position);
  llvm::Value* room =
      e.CreatePtrDiff(e.getInt8Ty(), e.load_at(e.getPtrTy(), output.sink, offsetof(Sink, limit)), cursor);
  e.rarely(e.CreateICmpUGT(most, room),
           [&] { end_text(stream, e.call("dsxc_grow_text", {output.sink, cursor, most})); });
  return e.CreateLoad(e.getPtrTy(), output.position);
}

void PipelineGenerator::end_text(std::size_t stream, llvm::Value* cursor) {
  e.CreateStore(cursor, outputs_.at(stream).position);
}

}  // namespace dsxc::codegen
