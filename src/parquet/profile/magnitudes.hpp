// How many of a column's finite values have each sign and power of two.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

namespace finetooth {

/// The values v with 2^exponent <= |v| < 2^(exponent + 1) and one sign, or else the zeros.
/// Values are as stored: a decimal's digits, a time's ticks. Subnormal floats count as zeros.
class MagnitudeBucket {
 public:
  static constexpr int count_bits = 51;

  MagnitudeBucket() = default;
  /// `sign` is -1, 0 or 1.
  MagnitudeBucket(int sign, int exponent, std::uint64_t count)
      : rank_(sign * (exponent + bias)), count_(count) {}

  int sign() const { return rank_ == 0 ? 0 : rank_ > 0 ? 1 : -1; }
  int exponent() const { return rank_ == 0 ? 0 : std::abs(rank()) - bias; }
  std::uint64_t count() const { return count_; }
  /// Rises with the values in the bucket.
  int rank() const { return static_cast<int>(rank_); }

  bool operator==(const MagnitudeBucket&) const = default;

 private:
  static constexpr int bias = 1023;
  // One word, because a profile is kept for every column of every file.
  std::int64_t rank_ : 64 - count_bits = 0;
  std::uint64_t count_ : count_bits = 0;
};

/// Only buckets that are not empty, by rising rank.
using Magnitudes = std::vector<MagnitudeBucket>;

Magnitudes merged(const Magnitudes& left, const Magnitudes& right);

/// From the counts of integers by the bit width of their magnitude, signed and rising by one.
Magnitudes magnitudes_of_widths(std::span<const std::uint64_t> counts, int lowest_width);

}  // namespace finetooth
