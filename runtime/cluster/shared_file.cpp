#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "runtime/base/errors.h"
#include "runtime/cluster/operators.h"
#include "runtime/cluster/unique_text.h"
#include "runtime/exec/script.h"
#include "runtime/io/operators.h"

namespace dsxc::cluster {
namespace {

using namespace exec;

constexpr std::size_t kText = 0;
constexpr std::size_t kBaton = 1;
// One host writes each, whole. Two that shared a page of a network file system could undo each other's bytes.
constexpr std::size_t kUnit = std::size_t{1} << 16;
constexpr std::size_t kMostParts = 512;

// Goes round once before the rows, for the ranks to find rank 0's hidden file.
struct Invitation {
  std::string hidden_path;
  std::string name;
  std::string contents;
  bool syncs = false;
};

// Goes round with the turns.
struct Baton {
  std::uint64_t offset = 0;
  std::string tail;  // what belongs there, and is less than a unit
  std::uint64_t blocks = 0;
};

// Each rank writes its turns into one hidden file. It passes the baton on before it writes, so they overlap.
class SharedFile final : public Script {
 public:
  // Only rank 0 has a target.
  struct Opening {
    io::TargetFile* target = nullptr;
    bool syncs = false;
    Baton start;
  };

  SharedFile(Wiring connections, Opening opening, bool has_blocks, const Share& share)
      : Script(std::move(connections)),
        target_(opening.target),
        syncs_(opening.syncs),
        baton_(std::move(opening.start)),
        has_blocks_(has_blocks),
        writes_first_(share.mail.is_on_own_host(share.mail.next_rank())),
        most_unwritten_(2 * std::max(share.turn_size.bytes, kBatchBytes)) {}

  void prepare() override {
    if (!opened_) return;
    if (syncs_) opened_->sync();
    opened_->close();
  }

 private:
  struct Stretch {
    std::vector<std::string_view> parts;
    Owners owners;
    std::uint64_t offset = 0;
    std::size_t size = 0;

    void add(const BatchPtr& batch, std::size_t skipped = 0) {
      parts.push_back(batch->text.view().substr(skipped));
      owners.push_back(batch);
      size += parts.back().size();
    }
  };

  Steps run() override {
    if (target_) invite();
    const BatchPtr invitation = co_await receive(kBaton);
    if (!target_) accept(invitation);
    bool has_baton = target_ != nullptr;
    while (const BatchPtr batch = co_await receive(kText)) {
      if (batch->text.size == 0 && !batch->ends_turn) continue;
      if (!std::exchange(has_baton, true)) take(co_await receive(kBaton));
      add(batch);
      if (!batch->ends_turn && unwritten_.size < most_unwritten_ && unwritten_.parts.size() < kMostParts)
        continue;
      Stretch units = take_whole_units();
      if (batch->ends_turn) {
        if (writes_first_) write(units);
        emit(make_text_batch(packing::pack(baton_)));
        has_baton = false;
        co_await yield();
      }
      write(units);
    }
    if (!target_) co_return;
    if (!has_baton) take(co_await receive(kBaton));
    finish();
  }

  void invite() {
    const Invitation invitation{target_->hidden_path(), target_->path, unique_text(), syncs_};
    file().write(invitation.contents);
    // A network file system shows other hosts what was written before a close.
    io::File(dup(file().descriptor()), target_->path).close();
    emit(make_text_batch(packing::pack(invitation)));
  }

  void accept(const BatchPtr& batch) {
    const auto invitation = packing::unpack<Invitation>(batch->text.view());
    opened_.emplace(open(invitation.hidden_path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC), invitation.name);
    if (opened_->descriptor() < 0 && errno != ENOENT) throw_file_error("write", invitation.name);
    if (opened_->descriptor() < 0 || opened_->read_at(0, invitation.contents.size()) != invitation.contents)
      throw JobError("the folder of " + invitation.name +
                     " is not the one that rank 0 has; all ranks must see it at the same path");
    syncs_ = invitation.syncs;
    emit(batch);
  }

  void take(const BatchPtr& batch) { baton_ = packing::unpack<Baton>(batch->text.view()); }

  void add(const BatchPtr& batch) {
    if (unwritten_.parts.empty()) unwritten_.add(make_text_batch(std::exchange(baton_.tail, "")));
    if (batch->text.size == 0) return;
    if (has_blocks_) unwritten_.add(make_text_batch(io::head_at(batch->text.view(), baton_.blocks++)));
    unwritten_.add(batch, has_blocks_ ? io::kBlockHeadBytes : 0);
  }

  // The baton gets the rest.
  Stretch take_whole_units() {
    Stretch units = std::exchange(unwritten_, {});
    baton_.tail.resize(units.size % kUnit);
    for (std::size_t left = baton_.tail.size(); left > 0;) {
      std::string_view& last = units.parts.back();
      const std::size_t size = std::min(left, last.size());
      last.copy(baton_.tail.data() + (left -= size), size, last.size() - size);
      last.remove_suffix(size);
      if (last.empty()) units.parts.pop_back();
    }
    units.offset = std::exchange(baton_.offset, baton_.offset + units.size - baton_.tail.size());
    return units;
  }

  // Empties it.
  void write(Stretch& stretch) {
    lseek(file().descriptor(), static_cast<off_t>(stretch.offset), SEEK_SET);
    file().write(stretch.parts);
  }

  void finish() {
    if (has_blocks_) baton_.tail += io::head_at(io::make_block(""), baton_.blocks);
    Stretch last{.parts = {baton_.tail}, .offset = baton_.offset};
    write(last);
    // The invitation's bytes may be more.
    if (baton_.offset == 0 && ftruncate(file().descriptor(), std::ssize(baton_.tail)) != 0)
      throw_file_error("write", target_->path);
  }

  io::File& file() { return target_ ? target_->file() : *opened_; }

  io::TargetFile* target_;
  std::optional<io::File> opened_;
  bool syncs_;
  Baton baton_;
  bool has_blocks_;
  bool writes_first_;  // Linux takes a file's writes one at a time, and the next rank would spin meanwhile
  std::size_t most_unwritten_;
  Stretch unwritten_;
};

}  // namespace

OperatorPtr make_text_writer(Wiring wiring, const WriteTextSpec& spec, io::Targets& targets,
                             const Share& share) {
  SharedFile::Opening opening;
  if (share.mail.is_leader()) {
    io::TargetFile& target =
        io::add_target(targets, io::path_of(wiring.environment, wiring.stage, spec), spec);
    opening = {&target, targets.syncs(target.place), {.tail = spec.header}};
  }
  return std::make_unique<SharedFile>(std::move(wiring), std::move(opening), false, share);
}

OperatorPtr make_block_writer(Wiring wiring, const WriteDataSetSpec& spec, const StreamSpec& link,
                              io::Targets& targets, const Share& share) {
  SharedFile::Opening opening;
  if (share.mail.is_leader()) {
    const std::string path = wiring.environment.path(wiring.stage, spec.path);
    const io::DataSetStart start =
        io::start_data_set(io::head_of(path, spec, wiring, link), share.terms.has_disks);
    auto& target = targets.add<io::TargetFile>(path, spec.mode, io::join_data_sets);
    opening = {&target, targets.syncs(target.place), {0, start.bytes, start.blocks}};
  }
  return std::make_unique<SharedFile>(std::move(wiring), std::move(opening), true, share);
}

}  // namespace dsxc::cluster
