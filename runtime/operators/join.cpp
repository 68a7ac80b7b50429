#include "runtime/exec/gather.h"
#include "runtime/exec/page.h"
#include "runtime/exec/serial_operator.h"
#include "runtime/operators/keys.h"
#include "runtime/operators/operators.h"

namespace dsxc::operators {
namespace {

using namespace exec;

constexpr std::size_t kLeft = 0;
constexpr std::size_t kRight = 1;
constexpr std::size_t kMostHeld = 3;

// Fewer rows are not worth a task.
constexpr std::size_t kLeastInStretch = 64;

// Merges two inputs in key order. It streams the left input, and holds one key's rows of the right, on a
// shelf if they are many. The steps pair only the keys that may go on in another batch, and leave the
// stretches between, and all copying of columns, to any thread.
class Join final : public SerialOperator {
 public:
  Join(Wiring connections, const JoinSpec& spec)
      : SerialOperator(std::move(connections)),
        has_sorted_inputs_(spec.has_sorted_inputs),
        shelf_(input(kRight), wiring.storehouse) {
    left_.key = input(kLeft).index_of(spec.left_key);
    right_.key = input(kRight).index_of(spec.right_key);
    left_.keeps_unmatched = spec.kind == JoinKind::left || spec.kind == JoinKind::full;
    right_.keeps_unmatched = spec.kind == JoinKind::right || spec.kind == JoinKind::full;
  }

 private:
  struct Side {
    std::size_t key = 0;
    bool keeps_unmatched = false;
    bool has_ended = false;
    std::vector<BatchPtr> held;  // the current batch is the last
    const Str* keys = nullptr;
    std::uint32_t row = 0;
    std::uint32_t rows = 0;
    std::vector<RowRef> picked;
    std::size_t most_picked = kBatchRows;

    Str key_here() const { return keys[row]; }
    std::uint32_t first_not_below(Str bound) const {
      return std::lower_bound(keys + row, keys + rows, bound, is_less) - keys;
    }
    std::uint32_t end_of_key() const {
      return std::find_if(keys + row + 1, keys + rows,
                          [&](Str other) { return !are_equal(other, key_here()); }) -
             keys;
    }
    bool has_row() const { return row < rows; }
    bool needs_rows() const { return !has_row() && !has_ended; }
    RowRef here() const { return {static_cast<std::uint32_t>(held.size() - 1), row}; }

    void receive(BatchPtr batch, const StreamSpec& stream) {
      has_ended = !batch;
      if (has_ended || batch->rows == 0) return;
      keys = batch->values<Str>(key);
      row = 0;
      rows = batch->rows;
      most_picked = rows_per_batch(*batch, stream);
      held.push_back(std::move(batch));
    }
  };

  // Sorted rows of both sides, among which are all that have any of their keys.
  struct Stretch {
    Side left;
    Side right;
    std::uint32_t matched_until = 0;  // the end of the latest right rows that have found a match
    std::uint32_t paired = 0;         // of those, with the current left row
  };

  Next step(BatchPtr batch) override {
    if (asked_.kind == Next::input) {
      has_new_batch_ = true;
      release_batches(asked_.index);
      (asked_.index == kLeft ? left_ : right_).receive(std::move(batch), input(asked_.index));
    }
    asked_ = pair_rows();
    if (!left_.picked.empty()) {
      emit_later([this, left = left_.held, right = right_.held, left_refs = std::exchange(left_.picked, {}),
                  right_refs = std::exchange(right_.picked, {})] {
        return joined(left, left_refs, right, right_refs);
      });
    }
    return asked_;
  }

  Next restart() override {
    left_.has_ended = right_.has_ended = false;
    return asked_ = read(kLeft);
  }

  BatchPtr joined(std::span<const BatchPtr> left, std::span<const RowRef> left_refs,
                  std::span<const BatchPtr> right, std::span<const RowRef> right_refs) const {
    const auto batch = gather(left, input(kLeft), left_refs, output());
    gather(right, input(kRight), right_refs, output(), *batch);
    return batch;
  }

  void release_batches(std::size_t side) {
    if (side == kLeft) return left_.held.clear();
    if (group_.empty()) return right_.held.clear();
    const std::uint32_t unneeded = group_.front().batch;
    right_.held.erase(right_.held.begin(), right_.held.begin() + unneeded);
    for (RowRef& ref : group_) ref.batch -= unneeded;
    if (right_.held.size() >= kMostHeld) copy_group();
  }

  // Frees the batches that the group's rows are in.
  void copy_group() {
    const StreamSpec& right = input(kRight);
    const Page page = Page::pack(*gather(right_.held, right, group_, right), right);
    right_.held = {page.unpack()};
    for (std::uint32_t row = 0; row < group_.size(); ++row) group_[row] = {0, row};
    if (page.size() < kBatchBytes / 2) return;
    shelved_.push_back(shelf_.put(*right_.held.front()));
    group_.clear();
  }

  bool has_room() const { return left_.picked.size() < std::min(left_.most_picked, right_.most_picked); }

  void pick(RowRef left, RowRef right) {
    left_.picked.push_back(left);
    right_.picked.push_back(right);
  }

  Next pair_rows() {
    while (has_room()) {
      for (; is_collecting_ && right_.has_row() && are_equal(right_.key_here(), group_key_); ++right_.row) {
        group_.push_back(right_.here());
      }
      if (right_.needs_rows()) {
        if (is_collecting_) group_key_ = copy_key(group_key_, key_bytes_);
        return read(kRight);
      }
      is_collecting_ = false;
      if (left_.needs_rows()) return read(kLeft);
      if (has_group() && left_.has_row() && are_equal(left_.key_here(), group_key_)) {
        if (paired_shelved_ < shelved_.size()) return pair_with_shelved();
        pair_with_group();
        continue;
      }
      group_.clear();
      shelved_.clear();
      if (!left_.has_row() && !right_.has_row()) return kStop;
      if (!hand_over_stretch()) advance();
    }
    return kAgain;
  }

  // The rows that are picked already go with it.
  bool hand_over_stretch() {
    if (!has_sorted_inputs_ || !std::exchange(has_new_batch_, false) || !left_.has_row() || !right_.has_row())
      return false;
    const Str bound = std::min(left_.keys[left_.rows - 1], right_.keys[right_.rows - 1], is_less);
    const std::uint32_t left_end = left_.first_not_below(bound);
    const std::uint32_t right_end = right_.first_not_below(bound);
    if (left_end - left_.row + right_end - right_.row < kLeastInStretch) return false;
    const auto stretch = std::make_shared<Stretch>(left_, right_);
    stretch->left.rows = left_.row = left_end;
    stretch->right.rows = right_.row = right_end;
    left_.picked.clear();
    right_.picked.clear();
    emit_pieces([this, stretch] { return pair_stretch(stretch); });
    return true;
  }

  Piece pair_stretch(const std::shared_ptr<Stretch>& stretch) const {
    auto& [left, right, matched_until, paired] = *stretch;
    const std::size_t most = 2 * std::min(left.most_picked, right.most_picked);
    const auto pick = [&](RowRef left_row, RowRef right_row) {
      left.picked.push_back(left_row);
      right.picked.push_back(right_row);
    };
    while (left.picked.size() < most && (left.has_row() || right.has_row())) {
      const int order = compare_rows(left, right);
      if (order < 0) {
        if (left.keeps_unmatched) pick(left.here(), kAbsentRow);
        ++left.row;
      } else if (order > 0) {
        if (right.keeps_unmatched && right.row >= matched_until) pick(kAbsentRow, right.here());
        right.row = std::max(right.row + 1, matched_until);
      } else {
        if (matched_until <= right.row) matched_until = right.end_of_key();
        pick(left.here(), {right.here().batch, right.row + paired});
        if (right.row + ++paired < matched_until) continue;
        paired = 0;
        ++left.row;
      }
    }
    Piece piece{
        joined(left.held, std::exchange(left.picked, {}), right.held, std::exchange(right.picked, {}))};
    if (left.has_row() || right.has_row()) piece.rest = [this, stretch] { return pair_stretch(stretch); };
    return piece;
  }

  static int compare_rows(const Side& left, const Side& right) {
    return !left.has_row() ? 1 : !right.has_row() ? -1 : compare_keys(left.key_here(), right.key_here());
  }

  bool has_group() const { return !group_.empty() || !shelved_.empty(); }

  // The rows that are picked already have to leave first.
  Next pair_with_shelved() {
    if (!left_.picked.empty()) return kAgain;
    emit_later([this, left = left_.held, row = left_.here(), fetch = shelved_[paired_shelved_++]] {
      const BatchPtr right = fetch();
      std::vector<RowRef> all(right->rows);
      for (std::uint32_t i = 0; i < all.size(); ++i) all[i].row = i;
      return joined(left, std::vector(all.size(), row), {&right, 1}, all);
    });
    return kAgain;
  }

  void pair_with_group() {
    while (paired_ < group_.size() && has_room()) pick(left_.here(), group_[paired_++]);
    if (paired_ < group_.size()) return;
    paired_ = paired_shelved_ = 0;
    ++left_.row;
  }

  void advance() {
    const int order = compare_rows(left_, right_);
    if (order < 0) {
      if (left_.keeps_unmatched) pick(left_.here(), kAbsentRow);
      ++left_.row;
    } else if (order > 0) {
      if (right_.keeps_unmatched) pick(kAbsentRow, right_.here());
      ++right_.row;
    } else {
      group_key_ = right_.key_here();
      is_collecting_ = true;
    }
  }

  bool has_sorted_inputs_;
  bool has_new_batch_ = false;
  Side left_;
  Side right_;
  Next asked_ = read(kLeft);
  Shelf shelf_;
  std::vector<BatchMaker> shelved_;  // the group's first rows
  std::vector<RowRef> group_;
  std::string key_bytes_;
  Str group_key_ = kEmptyStr;
  bool is_collecting_ = false;
  std::size_t paired_ = 0;  // of the group, with the current left row
  std::size_t paired_shelved_ = 0;
};

}  // namespace

OperatorPtr make_operator(Wiring wiring, const JoinSpec& spec) {
  return std::make_unique<Join>(std::move(wiring), spec);
}

}  // namespace dsxc::operators
