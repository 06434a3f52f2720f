#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "parquet/distinct/integer_bitmap.hpp"
#include "parquet/distinct/key_set.hpp"
#include "parquet/distinct/repeat_filter.hpp"
#include "parquet/values/batch.hpp"

namespace finetooth {

/// What the footer suggests of a column. It only affects speed: the count is exact if it is wrong.
struct DistinctHints {
  std::uint64_t values = 0;
  /// Of all values together, if they may be longer than a word.
  std::uint64_t value_bytes = 0;
  /// From the least to the greatest value of an integer column.
  IntegerWindow range;
};

/// The values that one thread has seen of one column. Each value must always come the same way.
class DistinctCounter {
 public:
  explicit DistinctCounter(DistinctResources& resources);

  void reset(const DistinctHints& hints);

  /// At most a batch, in memory that is padded as a batch is.
  void add_words(std::span<const std::uint64_t> words);
  void add_bytes(std::span<const BytesKeys::Key> values) { bytes_.add(values); }

  /// The union of counters that were reset alike.
  static DistinctValues finish(std::span<DistinctCounter* const> counters);

 private:
  const ScanLimits& limits_;
  IntegerBitmap bitmap_;
  RepeatFilter recent_words_;
  KeySet<WordKeys> words_;
  KeySet<BytesKeys> bytes_;
  ValueBatch<std::uint64_t> hashes_;
};

}  // namespace finetooth
