#pragma once

#include <optional>

#include "runtime/operators/operators.h"

// A hash group in two steps, so that ranks need to exchange only their groups.
namespace dsxc::operators {

// What passes between the steps. Nothing if an aggregate depends on the order of its rows, as with floats.
std::optional<StreamSpec> stream_of_parts(const GroupSpec& spec, const StreamSpec& output);

OperatorPtr make_part_of_group(exec::Wiring wiring, const GroupSpec& spec);
// Its input is in key order.
OperatorPtr make_combination_of_parts(exec::Wiring wiring, const GroupSpec& spec);

}  // namespace dsxc::operators
