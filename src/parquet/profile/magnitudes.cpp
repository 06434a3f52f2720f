#include "parquet/profile/magnitudes.hpp"

#include <algorithm>

namespace finetooth {

Magnitudes merged(const Magnitudes& left, const Magnitudes& right) {
  Magnitudes all(left.size() + right.size());
  std::ranges::merge(left, right, all.begin(), {}, &MagnitudeBucket::rank, &MagnitudeBucket::rank);
  std::size_t kept = 0;
  for (const MagnitudeBucket bucket : all) {
    const bool same = kept > 0 && all[kept - 1].rank() == bucket.rank();
    const std::uint64_t earlier = same ? all[--kept].count() : 0;
    all[kept++] = {bucket.sign(), bucket.exponent(), earlier + bucket.count()};
  }
  return {all.begin(), all.begin() + kept};
}

Magnitudes magnitudes_of_widths(std::span<const std::uint64_t> counts, int lowest_width) {
  Magnitudes buckets;
  buckets.reserve(counts.size() - std::ranges::count(counts, 0));
  for (int width = lowest_width; const std::uint64_t count : counts) {
    if (count > 0) buckets.emplace_back(std::clamp(width, -1, 1), std::abs(width) - 1, count);
    ++width;
  }
  return buckets;
}

}  // namespace finetooth
