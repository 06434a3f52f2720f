// The loops over a batch of numbers, built for each instruction set and chosen at run time.
// Inputs are at most a batch long and not empty. Whole vectors are loaded and stored, so every
// array must be a ValueBatch or lie in a Buffer.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "base/big_int.hpp"
#include "parquet/values/batch.hpp"

namespace finetooth {

void widen_int32(const char* values, std::size_t count, bool is_unsigned, std::uint64_t* out);
void widen_float(const char* values, std::size_t count, double* out);
void widen_float16(const char* values, std::size_t count, double* out);

struct IntegerTotals {
  Int128 min, max, sum;
};
IntegerTotals total_integers(std::span<const std::uint64_t> values, bool is_unsigned,
                             Repeats repeats);

/// The bit width of the magnitude, with the value's sign.
inline int signed_width(Int128 value) {
  // No branch on the sign, which is often random.
  const auto sign = static_cast<int>(value >> 127);
  const UInt128 magnitude = static_cast<UInt128>(value ^ sign) - sign;
  const auto high = static_cast<std::uint64_t>(magnitude >> 64);
  const int width =
      high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(magnitude));
  return (width ^ sign) - sign;
}

/// Adds each value to counts[signed_width(value)], which all lie from `lowest` to `highest`.
void count_widths(std::span<const std::uint64_t> values, bool is_unsigned, Repeats repeats,
                  int lowest, int highest, std::uint64_t* counts);

struct RealBounds {
  /// NaN is left out; with nothing else, min is above max.
  double min, max;
  /// Of the exponent fields of normal numbers; with none, the first is above the second.
  int lowest_exponent, highest_exponent;
  bool has_nan;
};
/// Also writes each value's key, which is the same for all NaNs and for both zeros.
RealBounds bound_reals(std::span<const double> values, std::uint64_t* keys);

/// One-to-one, and well mixed in every bit. May work in place. Any length.
void hash_words(std::span<const std::uint64_t> words, std::uint64_t* hashes);

/// Writes `first` plus the position of each set bit, and returns how many there are.
std::size_t list_set_bits(std::span<const std::uint64_t> words, std::uint64_t first,
                          std::uint64_t* out);

bool has_zero(std::span<const std::uint32_t> numbers);

/// For both, the size is a multiple of 64.
std::size_t count_equal_bytes(std::span<const std::uint8_t> bytes, std::uint8_t wanted);
void keep_larger_bytes(std::span<std::uint8_t> kept, const std::uint8_t* others);

}  // namespace finetooth
