#include <unistd.h>
#include <xxhash.h>

#include <filesystem>

#include "runtime/cluster/operators.h"
#include "runtime/cluster/unique_text.h"
#include "runtime/exec/serial_operator.h"
#include "runtime/io/operators.h"
#include "runtime/io/stored_page.h"

namespace dsxc::cluster {
namespace {

namespace fs = std::filesystem;
using namespace exec;

class PageEncoder final : public SerialOperator {
 public:
  PageEncoder(Wiring connections, const WriteDataSetSpec& spec) : SerialOperator(std::move(connections)) {
    const std::string path = wiring.environment.path(wiring.stage, spec.path);
    stored_ = io::head_of(path, spec, wiring, input()).stream;
    if (spec.mode != WriteMode::append) replaced_ = io::DataSetParts(path);
  }

  void commit() override { replaced_.remove(); }

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return kStop;
    if (batch->rows > 0) {
      emit_later([this, batch] {
        const auto ordered = make_batch(stored_, batch->rows);
        ordered->share(stored_, batch, input());
        return make_text_batch(io::make_block(io::encode_page(*ordered, stored_)));
      });
    }
    pass_turn(*batch);
    return read(0);
  }

  StreamSpec stored_;
  io::DataSetParts replaced_;
};

// A part's name is new in each run, so the data set that is there stays whole until its own file is replaced.
class PartWriter final : public SerialOperator {
 public:
  PartWriter(Wiring connections, const WriteDataSetSpec& spec, const io::Targets& targets, Share& share)
      : SerialOperator(std::move(connections)), share_(share) {
    constexpr std::size_t kMostOfName = 100;
    const fs::path place = io::place_of(wiring.environment.path(wiring.stage, spec.path));
    const fs::path stem =
        fs::canonical(share.disk) /
        fmt::format("{}.{}", place.filename().string().substr(0, kMostOfName), share.mail.rank());
    path_ = fmt::format("{}.{}{}", stem.string(), unique_text(), io::part_suffix_of(place));
    // Such a data set can be moved with its folder.
    listed_path_ = stem.parent_path() == place.parent_path() ? fs::path(path_).filename().string() : path_;
    syncs_ = targets.syncs(place);
    hidden_ = io::HiddenFile::beside(stem, path_);
  }
  PartWriter(const PartWriter&) = delete;

  ~PartWriter() override {
    if (!share_.may_have_committed) unlink(path_.c_str());
  }

  void prepare() override {
    if (size_ == 0) return;
    hidden_->finish(syncs_);
    hidden_->rename_to(path_);
    if (syncs_) io::File::open_to_read(share_.disk).sync();
  }

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return kStop;
    if (batch->text.size > 0) {
      const std::string_view page = batch->text.view().substr(io::kBlockHeadBytes);
      hidden_->file().write(page);
      emit(make_text_batch(
          io::make_reference({page.size(), XXH3_64bits(page.data(), page.size()), size_,
                              static_cast<std::uint64_t>(share_.mail.rank()), listed_path_})));
      size_ += page.size();
    }
    pass_turn(*batch);
    return read(0);
  }

  Share& share_;
  std::string path_;
  std::string listed_path_;
  bool syncs_ = false;
  std::unique_ptr<io::HiddenFile> hidden_;
  std::uint64_t size_ = 0;
};

}  // namespace

OperatorPtr make_page_encoder(Wiring wiring, const WriteDataSetSpec& spec) {
  return std::make_unique<PageEncoder>(std::move(wiring), spec);
}

OperatorPtr make_part_writer(Wiring wiring, const WriteDataSetSpec& spec, io::Targets& targets,
                             Share& share) {
  return std::make_unique<PartWriter>(std::move(wiring), spec, targets, share);
}

}  // namespace dsxc::cluster
