#include <algorithm>

#include "compiler/ir/spelling.h"
#include "compiler/ir/vectors.h"
#include "compiler/passes/expansion.h"
#include "compiler/passes/ordering.h"

namespace dsxc::passes {
namespace {

using ir::ExprPtr;
using ir::Op;

// Groups keep their order, and rows are sorted within each.
void sort_within_groups(StepBuilder& steps, Flow& flow, const Keys& given, const Keys& rest) {
  if (flow.is_grouped_on(given)) {
    Keys keys(flow.sorted_on.begin(), flow.sorted_on.begin() + std::ssize(given));
    keys.insert(keys.end(), rest.begin(), rest.end());
    return sort_on(steps, flow, keys, Origin::designed);
  }
  const ir::Field starts{steps.fresh_name("starts"), ir::kUint64};
  flag_key_changes(steps, flow, given, starts);
  const ir::Field groups{"groups", ir::kUint64};
  const ir::Field number{steps.fresh_name("group"), ir::kUint64};
  steps.extend(flow, {{number, ir::variable(groups)}},
               {.variables = {{groups, ir::default_of(ir::kUint64)}},
                .statements = {
                    ir::Assign{groups.name, ir::binary(Op::add, ir::variable(groups), ir::column(starts))}}});
  KeyParts order;
  order.add(ir::column(number));
  if (flow.is_parallel) order.add(ir::column(kPartition));
  order.add(key_parts(steps, flow, rest));
  sort_by(steps, flow, order);
}

// Whether `arrange_groups` would leave the flow in the order of its key.
bool will_be_sorted(const Expansion& e, const Flow& flow, const Keys& keys) {
  return flow.is_grouped_on(keys) || e.job.inserts_sorts;
}

// Input that is already grouped keeps the order that it has.
std::string arrange_groups(Expansion& e, Flow& flow, Keys keys) {
  const Arrangement known{flow.is_grouped_on(keys), e.job.inserts_sorts, flow.keeps_together(keys)};
  if (known.is_sorted) keys.assign(flow.sorted_on.begin(), flow.sorted_on.begin() + std::ssize(keys));
  std::string name = arrange_runs(e.steps, flow, key_parts(e.steps, flow, keys), known);
  if (flow.sorted_on.empty() && (known.is_sorted || known.may_sort)) flow.sorted_on = keys;
  return name;
}

// Gives a key that also changes after every `rows` rows of a run.
std::string cut_runs(StepBuilder& steps, Flow& flow, const std::string& key_column, int rows) {
  const ExprPtr key = steps.column(flow, key_column);
  const ExprPtr zero = ir::default_of(ir::kUint64);
  const ir::Field previous{"previous", ir::kRaw};
  const ir::Field position{"position", ir::kUint64};
  const ExprPtr next = ir::binary(Op::add, ir::variable(position), ir::number_literal(1, ir::kUint64));
  const ir::Field piece{steps.fresh_name("piece"), ir::kUint64};
  steps.extend(
      flow, {{piece, ir::binary(Op::divide, ir::variable(position), ir::number_literal(rows, ir::kUint64))}},
      {.variables = {{previous, ir::default_of(ir::kRaw)}, {position, zero}},
       .statements = {
           ir::Assign{position.name,
                      ir::conditional(ir::binary(Op::equal, key, ir::variable(previous)), next, zero)},
           ir::Assign{previous.name, key}}});
  steps.last_step().purpose = "cut runs after " + std::to_string(rows) + " rows";
  return steps.extend(flow, "key", extended_key(key, ir::column(piece))).name;
}

// An accumulator reads one column, so a value and its weight travel as one key.
ExprPtr accumulated_value(const ir::Aggregate& aggregate) {
  if (aggregate.reduction == Reduction::collect) return ir::vector_of({aggregate.argument});
  if (!aggregate.weight) return aggregate.argument;
  const ExprPtr zero = ir::default_of(ir::kDfloat);
  return ir::conditional(
      ir::binary(Op::logical_or, ir::is_null(aggregate.argument), ir::is_null(aggregate.weight)),
      ir::null_of(ir::kRaw),
      ir::key({ir::or_else(aggregate.argument, zero), ir::or_else(aggregate.weight, zero)}, {{}, {}}));
}

// Floats round as they are summed. Among the least, one zero may have a sign, and a NaN compares with
// nothing.
bool is_exact(const ir::Aggregate& aggregate) {
  if (aggregate.reduction == Reduction::count || aggregate.reduction == Reduction::count_rows) return true;
  const ir::Expr& value = *aggregate.argument;
  if (aggregate.reduction == Reduction::sum) return !value.type.is_float();
  const bool is_converted = value.op == Op::convert && value.operands[0]->type.is_number();
  return (aggregate.reduction == Reduction::min || aggregate.reduction == Reduction::max) &&
         !(is_converted ? *value.operands[0] : value).type.is_float();
}

// The columns that are no aggregates come from a group's first row, so they must be the same in all.
bool ignores_order(const Expansion& e, const ir::Group& group, const Keys& keys) {
  bool ignores = std::ranges::all_of(group.aggregates, is_exact);
  ir::visit(e.op.body, [&](const ir::Expr& expr) {
    if (expr.op != Op::column || expr.text.starts_with('@')) return;
    const auto key = std::ranges::find(keys, expr.text, &ir::Key::column);
    ignores &= key != keys.end() && !key->ignores_case && !expr.type.is_float();
  });
  return ignores;
}

}  // namespace

void expand(Expansion& e, const ir::Sort& sort) {
  const Keys keys = qualified(e.link(0), sort.keys);
  const auto split = keys.begin() + static_cast<std::ptrdiff_t>(sort.given_keys);
  const Keys given(keys.begin(), split);
  const Keys rest(split, keys.end());
  Flow flow = e.input(0, given.empty() ? keys : given);
  if (!sort.given_keys_are_sorted) {
    if (!rest.empty()) sort_within_groups(e.steps, flow, given, rest);
  } else if (!flow.is_sorted_on(keys)) {
    if (!flow.is_sorted_on(given))
      check_order(e.steps, flow, add_key(e.steps, flow, given), "the input is declared as previously sorted");
    if (!rest.empty() || flow.is_parallel)
      sort_by(e.steps, flow, key_parts(e.steps, flow, keys), !rest.empty());
    flow.sorted_on = keys;
  }
  flag_key_changes(e.steps, flow, keys, ir::kKeyChange);
  flag_key_changes(e.steps, flow, given, ir::kClusterKeyChange);
  e.finish(flow, e.op.body);
}

void expand(Expansion& e, const ir::RemoveDuplicates& remove) {
  const Keys keys = qualified(e.link(0), remove.keys);
  Flow flow = e.input(0, keys);
  if (!flow.is_grouped_on(keys)) e.check_inserted_sort(flow, keys);
  if (remove.keeps_last) {
    const bool is_sorted = will_be_sorted(e, flow, keys);
    const std::string key = arrange_groups(e, flow, keys);
    const ir::Field flag{e.steps.fresh_name("last"), ir::kBoolean};
    e.steps.run(flow, {}, {MarkLastSpec{key, flag.name, false, is_sorted}, {key}}, {flag});
    e.steps.filter(flow, ir::column(flag));
  } else {
    if (e.job.inserts_sorts && !flow.is_grouped_on(keys)) sort_on(e.steps, flow, keys, Origin::inserted);
    keep_first_of_runs(e.steps, flow, keys);
  }
  e.finish(flow, e.op.body);
}

void expand(Expansion& e, const ir::Group& group) {
  const Keys keys = qualified(e.link(0), group.keys);
  Flow flow = e.input(0, keys);
  if (group.needs_sorted_input && !flow.is_grouped_on(keys)) e.check_inserted_sort(flow, keys);
  // Hashing gives what an inserted sort would: groups in key order, and each group's rows in their own.
  GroupSpec spec{.is_by_runs = flow.is_grouped_on(keys) ? group.needs_sorted_input
                                                        : group.needs_sorted_input && !e.job.inserts_sorts};
  // A vector grows with its group, which a table that is full cannot allow.
  const bool needs_runs = group.most_rows > 0 || std::ranges::count(group.aggregates, Reduction::collect,
                                                                    &ir::Aggregate::reduction) > 0;
  spec.is_by_runs |= needs_runs;
  spec.expects_few = !group.needs_sorted_input;
  const bool could_hash = !needs_runs && flow.is_grouped_on(keys) && flow.keeps_together(keys);
  if (spec.is_by_runs) {
    spec.has_sorted_input = will_be_sorted(e, flow, keys);
    spec.key = arrange_groups(e, flow, keys);
    if (group.most_rows > 0) spec.key = cut_runs(e.steps, flow, spec.key, group.most_rows);
    if (flow.sorted_on.size() > keys.size()) flow.sorted_on.resize(keys.size());
  } else {
    KeyParts key = key_parts(e.steps, flow, keys);
    if (!flow.keeps_together(keys)) key.add(ir::column(kPartition));
    spec.key = e.steps.extend(flow, "key", key.encoded()).name;
    flow.sorted_on = keys;
  }
  if (!flow.keeps_together(keys)) flow.hashed_on.clear();

  std::vector<std::string> reads = {spec.key};
  std::vector<ir::Field> results;
  std::vector<ir::Column> arguments;
  for (const ir::Aggregate& aggregate : group.aggregates) {
    std::string argument;
    if (aggregate.argument) {
      const ExprPtr value = accumulated_value(aggregate);
      argument = value->op == Op::column
                     ? value->text
                     : e.steps.fresh_name("argument") + '.' + std::to_string(arguments.size());
      if (value->op != Op::column) arguments.push_back({{argument, value->type, value->is_nullable}, value});
      reads.push_back(argument);
    }
    spec.aggregates.push_back({aggregate.reduction, argument, aggregate.result.name});
    results.push_back(aggregate.result);
  }
  e.steps.extend(flow, arguments);
  if (!arguments.empty()) e.steps.last_step().purpose = "compute arguments";
  const std::string method = spec.is_by_runs ? " in runs" : " in a hash table";
  e.steps.run(flow, {}, {std::move(spec), reads, could_hash ? keys.size() : 0, ignores_order(e, group, keys)},
              results);
  e.steps.last_step().purpose = "group by " + ir::spelled(keys) + method;
  e.finish(flow, e.op.body);
}

}  // namespace dsxc::passes
