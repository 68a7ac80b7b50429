#include <algorithm>

#include "runtime/base/errors.h"
#include "runtime/cluster/operators.h"
#include "runtime/exchange/dealer.h"
#include "runtime/io/data_set.h"
#include "runtime/io/text_source.h"

namespace dsxc::cluster {
namespace {

using namespace exec;

class TextFetch final : public SerialOperator {
 public:
  TextFetch(Wiring connections, const ReadTextSpec& spec, Share& share)
      : SerialOperator(std::move(connections)), spec_(spec), share_(share) {}

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return kStop;
    if (!batch->is_elsewhere) {
      emit(batch);
      return read(0);
    }
    const auto place = packing::unpack<io::TextPlace>(batch->text.view());
    if (!source_ || source_->name.view() != batch->file_name.view() || source_->number != batch->file_number)
      open(*batch, place);
    if (place.has_noted_line_ends) source_->cutter.leave_line_ends_unnoted();
    for (std::size_t done = 0, size = 0; done < place.size; done += size) {
      size = next_block_size(place.start + done, place.size - done);
      emit_later(
          [source = source_, start = place.start + done, size] { return source->read_block(start, size); });
    }
    pass_turn(*batch);
    return read(0);
  }

  void open(const Batch& batch, const io::TextPlace& place) {
    constexpr const char* kCure =
        "; all ranks must see it at the same path, and nothing may change it meanwhile";
    const std::string path(batch.file_name.view());
    source_.reset(new io::TextSource{
        {spec_, path, false, share_.notifier(wiring)}, names_.copy(path), batch.file_number});
    try {
      source_->file.emplace(io::File::open_to_read(path));
    } catch (const JobError& error) {
      throw JobError(error.what() + std::string(kCure));
    }
    if (source_->file->version() != place.file_version)
      throw JobError(path + " is not the file that rank 0 has found" + kCure);
  }

  std::size_t next_block_size(std::uint64_t start, std::size_t left) const {
    for (std::size_t most = io::kBlockBytes; most + io::kBlockBytes / 2 < left; most += io::kBlockBytes) {
      if (const std::size_t size = source_->whole_records_in(start, most)) return size;
    }
    return left;
  }

  const ReadTextSpec& spec_;
  Share& share_;
  Context names_;
  std::shared_ptr<io::TextSource> source_;
};

class PageList final : public exchange::Dealer {
 public:
  PageList(Wiring connections, const ReadDataSetSpec& spec, const Share& share)
      : Dealer(std::move(connections), share.turn_size, share.mail.ranks()),
        ranks_(share.mail.ranks()),
        reader_(io::File::open_to_read(wiring.environment.path(wiring.stage, spec.path))) {}

 private:
  Next step(BatchPtr) override {
    const std::optional<io::DataSetBlock> block = reader_.next_block();
    if (!block) return finish();
    const auto place = make_text_batch(packing::pack(*block));
    place->is_elsewhere = true;
    if (!block->part.empty()) move_on_to(static_cast<int>(block->rank % ranks_));
    // The writer's turns stay as they were, or the other ranks would get many that are empty.
    deal(place, block->part.empty() ? kBatchBytes : 1);
    return kAgain;
  }

  std::uint64_t ranks_;
  io::DataSetReader reader_;
};

}  // namespace

OperatorPtr make_text_fetch(Wiring wiring, const ReadTextSpec& spec, Share& share) {
  return std::make_unique<TextFetch>(std::move(wiring), spec, share);
}

OperatorPtr make_page_list(Wiring wiring, const ReadDataSetSpec& spec, const Share& share) {
  return std::make_unique<PageList>(std::move(wiring), spec, share);
}

}  // namespace dsxc::cluster
