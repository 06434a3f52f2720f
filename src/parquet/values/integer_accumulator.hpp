#pragma once

#include <array>

#include "parquet/values/accumulator.hpp"
#include "parquet/values/huge_integers.hpp"

namespace finetooth {

/// Integers, and what is stored as one: booleans, decimals, dates and times.
/// Each value takes the narrowest of three paths that holds it: 64 bits, 128 bits, or any size.
class IntegerAccumulator final : public Accumulator {
 public:
  void start(StorageForm form, DistinctCounter& distinct) override;
  void add_fixed(const char* values, std::size_t width, std::size_t count,
                 Repeats repeats) override;
  void add_variable(std::span<const std::string_view> values, Repeats repeats) override;
  void finish(ColumnProfile& chunk) override;

 private:
  void add_words(std::size_t count, Repeats repeats);
  void add_wide(std::size_t count, Repeats repeats);
  void widen_bounds(Int128 min, Int128 max);
  std::uint64_t* width_counts() { return &width_counts_[widest]; }

  static constexpr int widest = 128;

  StorageForm form_ = StorageForm::int64;
  DistinctCounter* distinct_ = nullptr;
  bool has_values_ = false;
  Int128 min_ = 0, max_ = 0;
  /// The sum is high * 2^64 + low; neither can overflow within the limit on values.
  Int128 low_sum_ = 0, high_sum_ = 0;
  std::array<std::uint64_t, 2 * widest + 1> width_counts_{};
  HugeIntegers huge_;

  ValueBatch<std::uint64_t> words_;
  /// Padded, because the distinct counter reads past a key.
  std::array<Int128, batch_size + Buffer::padding / sizeof(Int128)> wide_;
};

}  // namespace finetooth
