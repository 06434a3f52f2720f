#pragma once

#include <array>
#include <string>
#include <string_view>

#include "parquet/limits.hpp"
#include "parquet/profile/profile.hpp"

namespace finetooth {

/// Drops leading bytes that only repeat the sign, so that equal numbers have equal bytes; but may
/// stop once there are at most 16.
std::string_view without_sign_padding(std::string_view big_endian);

/// The bounds, sum and magnitudes of decimals beyond 128 bits, straight from their stored bytes.
class HugeIntegers {
 public:
  /// More than 16 bytes, without sign padding.
  void add(std::string_view big_endian, std::uint32_t repeats);
  void add_to(ColumnProfile& chunk) const;
  void clear() {
    if (values_ > 0) *this = {};
  }

 private:
  static constexpr int widest = 8 * ScanLimits::widest_decimal;

  struct Bound {
    /// From the sign, size and first bytes, which settle most comparisons.
    Int128 rank = 0;
    std::string bytes;
  };

  std::uint64_t values_ = 0;
  Bound min_, max_;
  /// For each 64 bits of the values, lowest first. Carries wait until the end.
  std::array<Int128, widest / 64> sums_{};
  std::array<std::uint64_t, 2 * widest + 1> width_counts_{};
};

}  // namespace finetooth
