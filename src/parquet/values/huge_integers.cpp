#include "parquet/values/huge_integers.hpp"

#include <bit>

#include "base/fail.hpp"
#include "parquet/values/stored_value.hpp"

namespace finetooth {

std::string_view without_sign_padding(std::string_view big_endian) {
  constexpr int most_at_once = 7;
  for (int padding = most_at_once; padding == most_at_once && big_endian.size() > sizeof(Int128);) {
    const auto head = static_cast<std::int64_t>(load_big_endian(big_endian.data()));
    padding = (std::countl_zero(static_cast<std::uint64_t>(head ^ head >> 63)) - 1) / 8;
    big_endian.remove_prefix(padding);
  }
  return big_endian;
}

void HugeIntegers::add(std::string_view big_endian, std::uint32_t repeats) {
  if (big_endian.size() > ScanLimits::widest_decimal) {
    fail(ErrorKind::too_large, "a decimal has {} bytes; the limit is {}", big_endian.size(),
         ScanLimits::widest_decimal);
  }
  const auto size = static_cast<int>(big_endian.size());
  const auto head = static_cast<std::int64_t>(load_big_endian(big_endian.data()));
  const std::int64_t sign = head >> 63;

  const Int128 rank = Int128{size ^ sign} << 64 | static_cast<std::uint64_t>(head);
  const bool is_first = values_ == 0;
  values_ += repeats;
  if (is_first || (rank <= min_.rank && (rank < min_.rank || big_endian < min_.bytes))) {
    min_ = {rank, std::string(big_endian)};
  }
  if (is_first || (rank >= max_.rank && (rank > max_.rank || big_endian > max_.bytes))) {
    max_ = {rank, std::string(big_endian)};
  }

  int word = 0, left = size;
  for (; left > 8; left -= 8) {
    sums_[word++] += Int128{load_big_endian(big_endian.data() + left - 8)} * repeats;
  }
  sums_[word] += Int128{head >> (64 - 8 * left)} * repeats;

  // Flipping a negative number's bits gives its magnitude less one, as wide unless that is 2^n.
  const auto top = static_cast<std::uint64_t>(head ^ sign);
  const bool gains_bit = (top & (top + 1)) == 0 && head < 0 &&
                         big_endian.find_first_not_of('\0', 8) == std::string_view::npos;
  const std::int64_t width = 8 * (size - 8) + std::bit_width(top) + (gains_bit ? 1 : 0);
  width_counts_[widest + ((width ^ sign) - sign)] += repeats;
}

void HugeIntegers::add_to(ColumnProfile& chunk) const {
  if (values_ == 0) return;
  ColumnProfile huge{.min = BigInt::from_big_endian(min_.bytes),
                     .max = BigInt::from_big_endian(max_.bytes),
                     .magnitudes = magnitudes_of_widths(width_counts_, -widest)};
  for (std::size_t word = 0; word < sums_.size(); ++word) {
    if (sums_[word] != 0) huge.sum += {BigInt(sums_[word]) << 64 * word};
  }
  chunk.merge(huge);
}

}  // namespace finetooth
