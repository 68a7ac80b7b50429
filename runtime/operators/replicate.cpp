#include <algorithm>

#include "runtime/exec/gather.h"
#include "runtime/exec/serial_operator.h"
#include "runtime/operators/operators.h"

namespace dsxc::operators {
namespace {

using namespace exec;

class Replicate final : public SerialOperator {
 public:
  using SerialOperator::SerialOperator;

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return kStop;
    const std::size_t total = batch->rows * wiring.environment.nodes;
    const std::size_t most = rows_per_batch(*batch, input());
    for (std::size_t first = 0; first < total; first += most) {
      emit_later([=, this] { return copies(batch, first, std::min(most, total - first)); });
    }
    pass_turn(*batch);
    return read(0);
  }

  BatchPtr copies(const BatchPtr& source, std::size_t first, std::size_t count) const {
    const std::size_t nodes = wiring.environment.nodes;
    const auto batch = make_batch(output(), count);
    if (const auto column = output().find(kPartitionColumn)) {
      batch->columns[*column] = batch->allocate(output().columns[*column], count);
      auto* partitions = static_cast<std::uint32_t*>(batch->columns[*column].values);
      for (std::size_t i = 0; i < count; ++i) partitions[i] = (first + i) % nodes;
    }
    std::vector<RowRef> refs(count);
    for (std::size_t i = 0; i < count; ++i) refs[i].row = (first + i) / nodes;
    gather({&source, 1}, input(), refs, output(), *batch);
    return batch;
  }
};

}  // namespace

OperatorPtr make_operator(Wiring wiring, const ReplicateSpec&) {
  return std::make_unique<Replicate>(std::move(wiring));
}

}  // namespace dsxc::operators
