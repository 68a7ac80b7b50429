#include "runtime/exchange/merge_order.h"

#include <algorithm>
#include <memory>
#include <ranges>

#include "runtime/operators/keys.h"

namespace dsxc::exchange {
namespace {

using namespace exec;

// Eight bytes of a row's key, then its place, and then its number among the rows that are merged.
using Entry = UInt128;
constexpr int kNumberBits = 20;

std::uint64_t word_of(Entry entry) { return entry >> 64; }
std::size_t number_of(Entry entry) { return entry & ((1 << kNumberBits) - 1); }

// The rows of ranks alternate at random, so no branch depends on which comes next. `compare` is for equal
// words.
void merge_two(const Entry* first, const Entry* middle, const Entry* end, Entry* out, auto compare) {
  const Entry* second = middle;
  while (first != middle && second != end) {
    const int order = word_of(*first) == word_of(*second) ? compare(*first, *second) : 0;
    const bool takes_second = order != 0 ? order > 0 : *second < *first;
    *out++ = *(__builtin_unpredictable(takes_second) ? second : first);
    second += takes_second;
    first += !takes_second;
  }
  std::copy(second, end, std::copy(first, middle, out));
}

// Gives which of the two has the result.
const Entry* merge_all(Entry* from, Entry* to, const std::vector<std::size_t>& starts, auto compare) {
  const std::size_t count = starts.size() - 1;
  const auto start = [&](std::size_t part) { return starts[std::min(part, count)]; };
  for (std::size_t width = 1; width < count; width *= 2, std::swap(from, to)) {
    for (std::size_t i = 0; i < count; i += 2 * width)
      merge_two(from + start(i), from + start(i + width), from + start(i + 2 * width), to + start(i),
                compare);
  }
  return from;
}

}  // namespace

std::size_t MergeOrder::first_not_below(const Batch& batch, std::size_t first, std::size_t end,
                                        std::pair<std::string_view, std::uint64_t> bound) const {
  const auto rows = std::views::iota(first, end);
  return first +
         (std::ranges::partition_point(rows, [&](std::size_t row) { return of(batch, row) < bound; }) -
          rows.begin());
}

std::vector<RowRef> MergeOrder::merge(std::span<const BatchPtr> parts) const {
  // The keys of a narrow range start alike, and the words are taken after that.
  std::string_view common = of(*parts.front(), 0).first;
  std::vector<std::size_t> starts = {0};
  for (const BatchPtr& part : parts) {
    starts.push_back(starts.back() + part->rows);
    for (const std::size_t row : {0UZ, part->rows - 1})
      common = {common.begin(), std::ranges::mismatch(common, of(*part, row).first).in1};
  }
  const std::size_t total = starts.back();
  const auto entries = std::make_unique_for_overwrite<Entry[]>(2 * total);
  std::vector<RowRef> unmerged(total);
  std::size_t longest = 0;
  for (std::uint32_t i = 0, number = 0; i < parts.size(); ++i) {
    for (std::uint32_t row = 0; row < parts[i]->rows; ++row, ++number) {
      const auto [own_key, own_place] = of(*parts[i], row);
      longest = std::max(longest, own_key.size());
      entries[number] = Entry{operators::key_word({own_key.data(), own_key.size()}, common.size())} << 64 |
                        own_place << kNumberBits | number;
      unmerged[number] = {i, row};
    }
  }
  const auto key_of = [&](Entry entry) {
    const RowRef ref = unmerged[number_of(entry)];
    return parts[ref.batch]->values<Str>(*key)[ref.row];
  };
  const Entry* sorted =
      longest <= common.size() + sizeof(std::uint64_t)
          ? merge_all(entries.get(), entries.get() + total, starts, [](Entry, Entry) { return 0; })
          : merge_all(entries.get(), entries.get() + total, starts,
                      [&](Entry a, Entry b) { return operators::compare_keys(key_of(a), key_of(b)); });
  std::vector<RowRef> refs(total);
  std::transform(sorted, sorted + total, refs.begin(),
                 [&](Entry entry) { return unmerged[number_of(entry)]; });
  return refs;
}

}  // namespace dsxc::exchange
