#include "runtime/operators/accumulator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>

#include "runtime/abi/vector.h"
#include "runtime/base/errors.h"

namespace dsxc::operators {
namespace {

constexpr Int128 kTenToThe38 = Int128{10'000'000'000'000'000'000U} * 10'000'000'000'000'000'000U;

// A cell has `add(argument, texts)`, which does not see nulls, and `result(memory)`.
template <class Cell>
class AccumulatorOf final : public Accumulator {
  struct [[gnu::packed, gnu::may_alias]] Stored {
    Cell cell;
    bool has_value;
  };

  std::size_t cell_size() const override { return sizeof(Stored); }

  void add(const ColumnData& argument, const std::uint32_t* rows, Cells cells,
           CellTexts& texts) const override {
    const auto [values, nulls] = argument;
    for (char* group : cells.groups) {
      const std::uint32_t row = *rows++;
      if (nulls && nulls[row]) continue;
      auto& stored = *reinterpret_cast<Stored*>(group + cells.offset);
      if constexpr (requires { typename Cell::Argument; }) {
        stored.cell.add(static_cast<const Cell::Argument*>(values)[row], !stored.has_value, texts);
      } else {
        ++stored.cell.rows;
      }
      stored.has_value = true;
    }
  }

  void write(Cells cells, const ColumnData& result, Context& memory) const override {
    using Result = decltype(Cell().result(memory));
    for (std::size_t row = 0; row < cells.groups.size(); ++row) {
      const auto& stored = *reinterpret_cast<const Stored*>(cells.groups[row] + cells.offset);
      static_cast<Result*>(result.values)[row] = stored.cell.result(memory);
      if (result.nulls) result.nulls[row] = !stored.has_value;
    }
  }
};

struct [[gnu::packed]] Count {
  std::int64_t rows;

  std::int64_t result(Context&) const { return rows; }
};

template <class Value>
struct [[gnu::packed]] FloatSum {
  using Argument = Value;
  Value total;

  void add(Value value, bool, CellTexts&) { total += value; }
  Value result(Context&) const { return total; }
};

// Only the final sum has to fit, so that the order of the rows never matters.
template <class Value>
struct [[gnu::packed]] ExactSum {
  using Argument = Value;
  Value total;
  std::int32_t wraps;

  void add(Value value, bool, CellTexts&) {
    Value sum;
    if (__builtin_add_overflow(Value{total}, value, &sum)) [[unlikely]]
      wraps += value > 0 ? 1 : -1;
    total = sum;
  }

  Value result(Context&) const {
    bool overflows = wraps != 0;
    if constexpr (std::is_same_v<Value, Int128>) overflows |= total >= kTenToThe38 || total <= -kTenToThe38;
    if (overflows) throw JobError("a sum is too large for its type");
    return total;
  }
};

template <class Value>
struct [[gnu::packed]] PartOfSum : ExactSum<Value> {
  Str result(Context& memory) const {
    return memory.copy({reinterpret_cast<const char*>(this), sizeof *this});
  }
};

template <class Value>
struct [[gnu::packed]] SumOfParts : ExactSum<Value> {
  using Argument = Str;

  void add(Str bytes, bool, CellTexts& texts) {
    ExactSum<Value> part;
    std::memcpy(&part, bytes.data, sizeof part);
    ExactSum<Value>::add(part.total, false, texts);
    this->wraps += part.wraps;
  }
};

template <class Value, class IsBetter>
struct [[gnu::packed]] Extreme {
  using Argument = Value;
  Value best;

  void add(Value value, bool is_first, CellTexts&) {
    const Value known = best;
    best = __builtin_unpredictable(is_first | IsBetter()(value, known)) ? value : known;
  }
  Value result(Context&) const { return best; }
};

template <class IsBetter>
struct [[gnu::packed]] Extreme<Str, IsBetter> {
  using Argument = Str;
  std::string* best;

  void add(Str value, bool is_first, CellTexts& texts) {
    if (!is_first && !IsBetter()(value.view(), *best)) return;
    if (is_first) best = &texts.texts.emplace_back();
    texts.bytes += (is_first ? sizeof(std::string) : 0) + value.size - std::min(value.size, best->capacity());
    *best = value.view();
  }
  Str result(Context& memory) const { return best ? memory.copy(*best) : kEmptyStr; }
};

// Its arguments are vectors too, so it need not know the elements' type.
struct [[gnu::packed]] Collection {
  using Argument = Str;
  std::string* elements;
  std::string* marks;  // packed

  std::size_t count() const { return marks ? marks->size() / sizeof(PackedVector::Mark) : 0; }

  void add(Str vector, bool is_first, CellTexts& texts) {
    if (is_first) {
      elements = &texts.texts.emplace_back();
      marks = &texts.texts.emplace_back();
    }
    const PackedVector more(vector);
    for (std::size_t i = 0; i < more.size(); ++i) {
      *elements += more[i].view();
      std::array<char, sizeof(PackedVector::Mark)> mark;
      marks->append(
          mark.data(),
          PackedVector::put(mark.data(), elements->size() | (more.is_null(i) ? PackedVector::kNull : 0)));
    }
    if (count() > kMaxVectorLength || elements->size() > Context::kMaxStringBytes)
      throw JobError("a group has too many rows for one vector");
  }

  Str result(Context& memory) const {
    char* const start = memory.reserve(PackedVector::packed_size(elements ? elements->size() : 0, count()));
    char* out = elements ? std::ranges::copy(*marks, std::ranges::copy(*elements, start).out).out : start;
    return memory.commit(start, PackedVector::put(out, count()));
  }
};

// One dfloat of an encoded key: big-endian, with its sign flipped, and the rest too if it is negative.
double decode_dfloat(const char* bytes) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  bits = std::byteswap(bits);
  return std::bit_cast<double>(bits & kSign ? bits ^ kSign : ~bits);
}

// West's updating form. The sum of squares less the squared sum would cancel where values lie close together.
template <class Value>
struct [[gnu::packed]] SquaredDistances {
  using Argument = Value;
  double weights;
  double mean;
  double squares;

  void add(Str key, bool, CellTexts&) {
    add(decode_dfloat(key.data), decode_dfloat(key.data + sizeof(double)));
  }
  void add(double value, bool, CellTexts&) { add(value, 1); }

  void add(double value, double weight) {
    const double earlier = weights;
    weights += weight;
    if (weights == 0) return;
    const double distance = value - mean;
    const double shift = distance * weight / weights;
    mean += shift;
    squares += earlier * distance * shift;
  }

  double result(Context&) const { return squares; }
};

template <class Cell>
std::unique_ptr<Accumulator> make() {
  return std::make_unique<AccumulatorOf<Cell>>();
}

template <class Value>
std::unique_ptr<Accumulator> make_reducer(Reduction reduction, Scope scope) {
  if constexpr (std::is_floating_point_v<Value>) {
    if (reduction == Reduction::sum) return make<FloatSum<Value>>();
  } else if constexpr (!std::is_same_v<Value, Str>) {
    if (reduction == Reduction::sum)
      return scope == Scope::whole  ? make<ExactSum<Value>>()
             : scope == Scope::part ? make<PartOfSum<Value>>()
                                    : make<SumOfParts<Value>>();
  }
  return reduction == Reduction::min ? make<Extreme<Value, std::less<>>>()
                                     : make<Extreme<Value, std::greater<>>>();
}

}  // namespace

std::unique_ptr<Accumulator> make_accumulator(Reduction reduction, Storage storage, Scope scope) {
  if (reduction == Reduction::count || reduction == Reduction::count_rows)
    return scope == Scope::combination ? make<ExactSum<std::int64_t>>() : make<Count>();
  if (reduction == Reduction::collect) return make<Collection>();
  if (reduction == Reduction::css) return make<SquaredDistances<double>>();
  if (reduction == Reduction::weighted_css) return make<SquaredDistances<Str>>();
  switch (storage) {
    case Storage::i8: return make_reducer<std::int8_t>(reduction, scope);
    case Storage::i16: return make_reducer<std::int16_t>(reduction, scope);
    case Storage::i32: return make_reducer<std::int32_t>(reduction, scope);
    case Storage::i64: return make_reducer<std::int64_t>(reduction, scope);
    case Storage::i128: return make_reducer<Int128>(reduction, scope);
    case Storage::u8: return make_reducer<std::uint8_t>(reduction, scope);
    case Storage::u16: return make_reducer<std::uint16_t>(reduction, scope);
    case Storage::u32: return make_reducer<std::uint32_t>(reduction, scope);
    case Storage::u64: return make_reducer<std::uint64_t>(reduction, scope);
    case Storage::f32: return make_reducer<float>(reduction, scope);
    case Storage::f64: return make_reducer<double>(reduction, scope);
    case Storage::bytes: break;
  }
  return make_reducer<Str>(reduction, scope);
}

}  // namespace dsxc::operators
