#include "parquet/values/vector_kernels.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parquet/values/vector_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/algo/find-inl.h>

HWY_BEFORE_NAMESPACE();
namespace finetooth::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Capped, so that a whole vector always fits the padding of a Buffer.
template <class Lane>
using Tag = hn::CappedTag<Lane, 64 / sizeof(Lane)>;

/// Loads lanes from bytes of any alignment.
template <class Lanes>
auto load_lanes(Lanes lanes, const void* from) {
  return hn::BitCast(lanes, hn::LoadU(hn::Repartition<std::uint8_t, Lanes>(),
                                      static_cast<const std::uint8_t*>(from)));
}

template <class Narrow, class Wide>
void widen(const char* values, std::size_t count, Wide* out) {
  const Tag<Wide> wide;
  const hn::Rebind<Narrow, Tag<Wide>> narrow;
  for (std::size_t i = 0; i < count; i += hn::Lanes(wide)) {
    hn::StoreU(hn::PromoteTo(wide, load_lanes(narrow, values + i * sizeof(Narrow))), wide, out + i);
  }
}

void widen_int32(const char* values, std::size_t count, bool is_unsigned, std::uint64_t* out) {
  if (is_unsigned) return widen<std::uint32_t>(values, count, out);
  widen<std::int32_t>(values, count, reinterpret_cast<std::int64_t*>(out));
}

void widen_float(const char* values, std::size_t count, double* out) {
  widen<float>(values, count, out);
}

void widen_float16(const char* values, std::size_t count, double* out) {
  // By hand, because Highway leaves infinities and NaN undefined where it emulates the conversion.
  const Tag<std::uint64_t> words;
  const Tag<double> reals;
  const hn::Rebind<std::uint16_t, Tag<double>> halves;
  for (std::size_t i = 0; i < count; i += hn::Lanes(words)) {
    const auto half = hn::PromoteTo(words, load_lanes(halves, values + 2 * i));
    const auto fields = hn::ShiftLeft<42>(half & hn::Set(words, 0x7FFF));
    const auto scaled = hn::BitCast(words, hn::BitCast(reals, fields) * hn::Set(reals, 0x1p1008));
    const auto is_special = (half & hn::Set(words, 0x7C00)) == hn::Set(words, 0x7C00);
    const auto magnitude =
        hn::IfThenElse(is_special, fields | hn::Set(words, 0x7FFULL << 52), scaled);
    const auto sign = hn::ShiftLeft<48>(half & hn::Set(words, 0x8000));
    hn::StoreU(hn::BitCast(reals, magnitude | sign), reals, out + i);
  }
}

template <class Integer>
IntegerTotals total_as(const Integer* values, std::size_t count, Repeats repeats) {
  const Tag<Integer> lanes;
  auto min = hn::Set(lanes, values[0]), max = min;
  // Halves are summed apart, so a batch cannot overflow.
  auto low_sum = hn::Zero(lanes), high_sum = low_sum;
  const auto add = [&](auto for_bounds, auto for_sum) HWY_ATTR {
    min = hn::Min(min, for_bounds);
    max = hn::Max(max, for_bounds);
    low_sum += for_sum & hn::Set(lanes, 0xFFFFFFFF);
    high_sum += hn::ShiftRight<32>(for_sum);
  };
  std::size_t i = 0;
  for (; i + hn::Lanes(lanes) <= count; i += hn::Lanes(lanes)) {
    const auto vector = hn::LoadU(lanes, values + i);
    add(vector, vector);
  }
  if (i < count) {
    const auto in_use = hn::FirstN(lanes, count - i);
    const auto vector = hn::LoadU(lanes, values + i);
    add(hn::IfThenElse(in_use, vector, hn::Set(lanes, values[0])),
        hn::IfThenElseZero(in_use, vector));
  }

  Int128 sum = 0;
  if (repeats == nullptr) {
    sum =
        Int128{hn::ReduceSum(lanes, high_sum)} * (Int128{1} << 32) + hn::ReduceSum(lanes, low_sum);
  } else {
    for (i = 0; i < count; ++i) sum += Int128{values[i]} * Integer{repeats[i]};
  }
  return {hn::ReduceMin(lanes, min), hn::ReduceMax(lanes, max), sum};
}

IntegerTotals total_integers(std::span<const std::uint64_t> values, bool is_unsigned,
                             Repeats repeats) {
  if (is_unsigned) return total_as(values.data(), values.size(), repeats);
  return total_as(reinterpret_cast<const std::int64_t*>(values.data()), values.size(), repeats);
}

HWY_INLINE std::size_t count_equal_bytes(std::span<const std::uint8_t> bytes, std::uint8_t wanted) {
  const Tag<std::uint8_t> lanes;
  std::size_t found = 0;
  for (std::size_t i = 0; i < bytes.size(); i += hn::Lanes(lanes)) {
    found += hn::CountTrue(lanes, hn::LoadU(lanes, &bytes[i]) == hn::Set(lanes, wanted));
  }
  return found;
}

void count_widths(std::span<const std::uint64_t> values, bool is_unsigned, Repeats repeats,
                  int lowest, int highest, std::uint64_t* counts) {
  const std::size_t count = values.size();
  if (lowest == highest) {
    counts[lowest] += repeats == nullptr ? count : std::reduce(repeats, repeats + count);
    return;
  }

  const Tag<std::int64_t> lanes;
  const hn::Rebind<std::int8_t, Tag<std::int64_t>> narrow;
  const auto sign_bits = hn::Set(lanes, is_unsigned ? 0 : -1);
  ValueBatch<std::int8_t> widths;
  for (std::size_t i = 0; i < count; i += hn::Lanes(lanes)) {
    const auto value = load_lanes(lanes, values.data() + i);
    const auto sign = hn::BroadcastSignBit(value) & sign_bits;
    const auto width = hn::Set(lanes, 64) - hn::LeadingZeroCount((value ^ sign) - sign);
    hn::StoreU(hn::DemoteTo(narrow, (width ^ sign) - sign), narrow, widths.data() + i);
  }

  const Tag<std::int8_t> bytes;
  std::size_t done = 0;
  if (repeats == nullptr && 2 * static_cast<std::size_t>(highest - lowest) < hn::Lanes(bytes)) {
    done = count - count % hn::Lanes(bytes);
    for (int width = lowest; width <= highest; ++width) {
      counts[width] +=
          count_equal_bytes({reinterpret_cast<std::uint8_t*>(widths.data()), done}, width);
    }
  }
  // Neighbours often have one width; with a table each, they do not wait for one another.
  constexpr int tables = 4, widest = 64;
  std::array<std::array<std::uint32_t, tables>, 2 * widest + 1> storage;
  auto* const partial = &storage[widest];
  std::fill(partial + lowest, partial + highest + 1, std::array<std::uint32_t, tables>{});
  if (repeats == nullptr) {
    for (std::size_t i = done; i < count; ++i) ++partial[widths[i]][i % tables];
  } else {
    for (std::size_t i = 0; i < count; ++i) partial[widths[i]][i % tables] += repeats[i];
  }
  for (int width = lowest; width <= highest; ++width) {
    counts[width] += std::reduce(partial[width].begin(), partial[width].end());
  }
}

RealBounds bound_reals(std::span<const double> values, std::uint64_t* keys) {
  using Limits = std::numeric_limits<double>;
  const Tag<double> reals;
  const Tag<std::uint64_t> words;
  const auto infinity = hn::Set(reals, Limits::infinity());
  auto min = infinity, max = hn::Neg(infinity), least_normal = infinity,
       most_finite = hn::Zero(reals);
  auto has_nan = hn::MaskFalse(reals);
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(reals)) {
    auto value = hn::LoadU(reals, values.data() + i);
    if (i + hn::Lanes(reals) > values.size()) {
      value =
          hn::IfThenElse(hn::FirstN(reals, values.size() - i), value, hn::Set(reals, values[0]));
    }
    value += hn::Zero(reals);  // -0.0 + 0.0 is 0.0
    const auto is_nan = hn::IsNaN(value);
    has_nan = hn::Or(has_nan, is_nan);
    min = hn::Min(min, hn::IfThenElse(is_nan, infinity, value));
    max = hn::Max(max, hn::IfThenElse(is_nan, hn::Neg(infinity), value));
    const auto size = hn::Abs(value);
    least_normal = hn::Min(least_normal,
                           hn::IfThenElse(size >= hn::Set(reals, Limits::min()), size, infinity));
    most_finite = hn::Max(most_finite, hn::IfThenElseZero(size < infinity, size));
    const auto key = hn::IfThenElse(is_nan, hn::Set(reals, Limits::quiet_NaN()), value);
    hn::StoreU(hn::BitCast(words, key), words, keys + i);
  }
  const auto exponent_of = [](double size) {
    return static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52);
  };
  return {hn::ReduceMin(reals, min), hn::ReduceMax(reals, max),
          exponent_of(hn::ReduceMin(reals, least_normal)),
          exponent_of(hn::ReduceMax(reals, most_finite)), !hn::AllFalse(reals, has_nan)};
}

void hash_words(std::span<const std::uint64_t> words, std::uint64_t* hashes) {
  const Tag<std::uint64_t> lanes;
  for (std::size_t i = 0; i < words.size(); i += hn::Lanes(lanes)) {
    // SplitMix64's output function. The first step keeps 0, a common value, from hashing to 0.
    auto hash = hn::LoadU(lanes, words.data() + i) + hn::Set(lanes, 0x9E3779B97F4A7C15);
    hash = (hash ^ hn::ShiftRight<30>(hash)) * hn::Set(lanes, 0xBF58476D1CE4E5B9);
    hash = (hash ^ hn::ShiftRight<27>(hash)) * hn::Set(lanes, 0x94D049BB133111EB);
    hn::StoreU(hash ^ hn::ShiftRight<31>(hash), lanes, hashes + i);
  }
}

std::size_t list_set_bits(std::span<const std::uint64_t> words, std::uint64_t first,
                          std::uint64_t* out) {
  constexpr int group = 4;
  const Tag<std::uint64_t> lanes;
  std::size_t count = 0;
  for (std::uint64_t word : words) {
    // Groups overshoot, which is cheaper than guessing wrong where each word's bits end.
    std::uint64_t* next = out + count;
    count += std::popcount(word);
    if (word == UINT64_MAX) {
      // As with ids that count up.
      for (std::size_t i = 0; i < 64; i += hn::Lanes(lanes)) {
        hn::StoreU(hn::Iota(lanes, first + i), lanes, next + i);
      }
    } else {
      do {
#pragma GCC unroll group
        for (int i = 0; i < group; ++i, word &= word - 1) {
          *next++ = first + __builtin_ctzll(word | 1ULL << 63);
        }
      } while (word != 0);
    }
    first += 64;
  }
  return count;
}

bool has_zero(std::span<const std::uint32_t> numbers) {
  return hn::Find(Tag<std::uint32_t>(), 0U, numbers.data(), numbers.size()) < numbers.size();
}

void keep_larger_bytes(std::span<std::uint8_t> kept, const std::uint8_t* others) {
  const Tag<std::uint8_t> bytes;
  for (std::size_t i = 0; i < kept.size(); i += hn::Lanes(bytes)) {
    hn::StoreU(hn::Max(hn::LoadU(bytes, &kept[i]), hn::LoadU(bytes, others + i)), bytes, &kept[i]);
  }
}

}  // namespace
}  // namespace finetooth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace finetooth {

HWY_EXPORT(widen_int32);
void widen_int32(const char* values, std::size_t count, bool is_unsigned, std::uint64_t* out) {
  HWY_DYNAMIC_DISPATCH(widen_int32)(values, count, is_unsigned, out);
}

HWY_EXPORT(widen_float);
void widen_float(const char* values, std::size_t count, double* out) {
  HWY_DYNAMIC_DISPATCH(widen_float)(values, count, out);
}

HWY_EXPORT(widen_float16);
void widen_float16(const char* values, std::size_t count, double* out) {
  HWY_DYNAMIC_DISPATCH(widen_float16)(values, count, out);
}

HWY_EXPORT(total_integers);
IntegerTotals total_integers(std::span<const std::uint64_t> values, bool is_unsigned,
                             Repeats repeats) {
  return HWY_DYNAMIC_DISPATCH(total_integers)(values, is_unsigned, repeats);
}

HWY_EXPORT(count_widths);
void count_widths(std::span<const std::uint64_t> values, bool is_unsigned, Repeats repeats,
                  int lowest, int highest, std::uint64_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_widths)(values, is_unsigned, repeats, lowest, highest, counts);
}

HWY_EXPORT(bound_reals);
RealBounds bound_reals(std::span<const double> values, std::uint64_t* keys) {
  return HWY_DYNAMIC_DISPATCH(bound_reals)(values, keys);
}

HWY_EXPORT(hash_words);
void hash_words(std::span<const std::uint64_t> words, std::uint64_t* hashes) {
  HWY_DYNAMIC_DISPATCH(hash_words)(words, hashes);
}

HWY_EXPORT(list_set_bits);
std::size_t list_set_bits(std::span<const std::uint64_t> words, std::uint64_t first,
                          std::uint64_t* out) {
  return HWY_DYNAMIC_DISPATCH(list_set_bits)(words, first, out);
}

HWY_EXPORT(has_zero);
bool has_zero(std::span<const std::uint32_t> numbers) {
  return HWY_DYNAMIC_DISPATCH(has_zero)(numbers);
}

HWY_EXPORT(count_equal_bytes);
std::size_t count_equal_bytes(std::span<const std::uint8_t> bytes, std::uint8_t wanted) {
  return HWY_DYNAMIC_DISPATCH(count_equal_bytes)(bytes, wanted);
}

HWY_EXPORT(keep_larger_bytes);
void keep_larger_bytes(std::span<std::uint8_t> kept, const std::uint8_t* others) {
  HWY_DYNAMIC_DISPATCH(keep_larger_bytes)(kept, others);
}

}  // namespace finetooth
#endif
