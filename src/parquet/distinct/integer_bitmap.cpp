#include "parquet/distinct/integer_bitmap.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "parquet/values/vector_kernels.hpp"

namespace finetooth {
namespace {

/// A larger bitmap does not stay in the second-level cache.
constexpr std::uint64_t cached_bits = 8 << 19;

}  // namespace

void IntegerBitmap::reset(IntegerWindow window) {
  window_ = window;
  bits_.reserve<std::uint64_t>(words().size());
  std::ranges::fill(words(), 0);
}

std::size_t IntegerBitmap::add(std::span<const std::uint64_t> values, std::uint64_t* outside) {
  std::uint64_t* const bits = words().data();
  const auto [first, size] = window_;
  if (size > cached_bits) {
    for (const std::uint64_t value : values)
      __builtin_prefetch(bits + std::min(value - first, size) / 64);
  }
  std::size_t outside_count = 0;
  for (const std::uint64_t value : values) {
    if (const std::uint64_t position = value - first; position < size) [[likely]] {
      bits[position / 64] |= std::uint64_t{1} << position % 64;
    } else {
      outside[outside_count++] = value;
    }
  }
  return outside_count;
}

void IntegerBitmap::merge(const IntegerBitmap& other) {
  std::ranges::transform(words(), other.words(), words().begin(), std::bit_or());
}

void IntegerBitmap::count(DistinctValues& into) const {
  const std::span<const std::uint64_t> all = words();
  constexpr std::size_t words_per_batch = 64;
  alignas(64) std::array<std::uint64_t, 64 * words_per_batch + Buffer::padding> values;
  for (std::size_t first = 0; first < all.size(); first += words_per_batch) {
    const auto batch = all.subspan(first, std::min(words_per_batch, all.size() - first));
    const std::size_t count = list_set_bits(batch, window_.first + 64 * first, values.data());
    hash_words({values.data(), count}, values.data());
    into.add({values.data(), count});
  }
}

}  // namespace finetooth
