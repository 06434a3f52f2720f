#include "parquet/pages/run_counts.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "parquet/pages/byte_cursor.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parquet/pages/run_counts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace finetooth::HWY_NAMESPACE {
namespace {

HWY_INLINE std::uint32_t count_set_bits(const char* bytes, std::uint32_t count) {
  std::uint32_t ones = 0;
  for (; count >= 64; count -= 64, bytes += 8) ones += std::popcount(load<std::uint64_t>(bytes));
  return ones + std::popcount(load<std::uint64_t>(bytes) & ((std::uint64_t{1} << count) - 1));
}

/// `position` is that of the first number, in bits.
HWY_INLINE void count_packed(const char* bytes, std::uint64_t position, int bit_width,
                             std::uint32_t count, std::uint32_t* counts, std::uint64_t last) {
  const std::uint64_t mask = (std::uint64_t{1} << bit_width) - 1;
  const auto next_word = [&](int numbers) HWY_ATTR {
    const std::uint64_t word = load<std::uint64_t>(bytes + position / 8) >> position % 8;
    position += numbers * bit_width;
    count -= numbers;
    return word;
  };
  const auto add = [&](std::uint64_t word) HWY_ATTR { ++counts[std::min(word & mask, last)]; };

  // A word that starts within a byte has at least 57 bits.
  while (4 * bit_width <= 57 && count >= 4) {
    const std::uint64_t word = next_word(4);
    add(word);
    add(word >> bit_width);
    add(word >> 2 * bit_width);
    add(word >> 3 * bit_width);
  }
  while (2 * bit_width <= 57 && count >= 2) {
    const std::uint64_t word = next_word(2);
    add(word);
    add(word >> bit_width);
  }
  while (count > 0) add(next_word(1));
}

/// Counts narrow numbers several at a time, as if each group were one wider number.
class GroupCounts {
 public:
  /// Setting up and folding the table pays only for a long page.
  GroupCounts(int bit_width, std::uint32_t count)
      : bit_width_(bit_width),
        group_size_(bit_width < 2 || bit_width > 4 || count < 2048 ? 0
                    : bit_width == 2                               ? 4
                                                                   : 2) {
    if (group_size_ > 0) groups_.fill(0);
  }

  /// Returns how many of the numbers it has counted.
  HWY_INLINE std::uint32_t add(const char* bytes, std::uint32_t count) {
    if (group_size_ == 0) return 0;
    const std::uint32_t groups = count >> (group_size_ / 2);
    if (bit_width_ == 3) {
      count_packed(bytes, 0, 6, groups, groups_.data(), UINT64_MAX);
    } else {
      for (std::uint32_t i = 0; i < groups; ++i) ++groups_[static_cast<unsigned char>(bytes[i])];
    }
    return groups * group_size_;
  }

  void fold_into(std::span<std::uint32_t> counts) const {
    for (int member = 0; member < group_size_; ++member) {
      for (std::size_t group = 0; group < groups_.size(); ++group) {
        const std::size_t number = group >> member * bit_width_ & ((1U << bit_width_) - 1);
        if (groups_[group] > 0) counts[std::min(number, counts.size() - 1)] += groups_[group];
      }
    }
  }

 private:
  int bit_width_;
  int group_size_;
  std::array<std::uint32_t, 256> groups_;
};

std::string_view count_runs(std::string_view bytes, int bit_width, std::uint32_t count,
                            std::span<std::uint32_t> counts) {
  ByteCursor cursor(bytes);
  const std::uint64_t last = counts.size() - 1;
  const std::size_t value_size = (bit_width + 7) / 8;
  const std::uint64_t value_mask = (std::uint64_t{1} << 8 * value_size) - 1;
  GroupCounts groups(bit_width, count);
  std::uint64_t padding = 0;
  while (count > 0) {
    const std::uint32_t header = cursor.take_varint();
    const bool is_packed = (header & 1) != 0;
    // The last run may hold more than is asked for, and some writers leave its padding out.
    const auto length = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(std::uint64_t{header >> 1} * (is_packed ? 8 : 1), count));
    if (length == 0) fail(ErrorKind::corrupt, "a run is empty");
    count -= length;

    if (!is_packed) {
      const std::uint64_t value = load<std::uint64_t>(cursor.take(value_size).data()) & value_mask;
      counts[std::min(value, last)] += length;
      continue;
    }
    const std::uint64_t size = (std::uint64_t{length} * bit_width + 7) / 8;
    const char* const packed = cursor.take(size).data();
    padding = std::uint64_t{header >> 1} * bit_width - size;
    if (bit_width <= 1) {
      const std::uint32_t ones = count_set_bits(packed, length * bit_width);
      counts[0] += length - ones;
      counts[std::min<std::uint64_t>(1, last)] += ones;
    } else {
      const std::uint64_t done = groups.add(packed, length);
      count_packed(packed, done * bit_width, bit_width, length - done, counts.data(), last);
    }
  }
  groups.fold_into(counts);
  return cursor.rest().substr(std::min(padding, cursor.rest().size()));
}

}  // namespace
}  // namespace finetooth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace finetooth {

HWY_EXPORT(count_runs);
std::string_view count_runs(std::string_view bytes, int bit_width, std::uint32_t count,
                            std::span<std::uint32_t> counts) {
  if (bit_width > 32) fail(ErrorKind::corrupt, "a page claims numbers of {} bits", bit_width);
  return HWY_DYNAMIC_DISPATCH(count_runs)(bytes, bit_width, count, counts);
}

HWY_EXPORT(count_set_bits);
std::uint32_t count_set_bits(const char* bytes, std::uint32_t count) {
  return HWY_DYNAMIC_DISPATCH(count_set_bits)(bytes, count);
}

}  // namespace finetooth
#endif
