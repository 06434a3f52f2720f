#include "parquet/values/integer_accumulator.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "parquet/values/bytes_key.hpp"
#include "parquet/values/stored_value.hpp"
#include "parquet/values/vector_kernels.hpp"

namespace finetooth {
namespace {

/// Of 1 to 16 bytes; reads 16.
Int128 from_big_endian(std::string_view bytes) {
  const UInt128 top_aligned =
      UInt128{load_big_endian(bytes.data())} << 64 | load_big_endian(bytes.data() + 8);
  return static_cast<Int128>(top_aligned) >> (128 - 8 * bytes.size());
}

bool fits_word(Int128 value) { return value == static_cast<std::int64_t>(value); }

}  // namespace

void IntegerAccumulator::start(StorageForm form, DistinctCounter& distinct) {
  form_ = form;
  distinct_ = &distinct;
  if (has_values_) {
    std::fill(width_counts() + signed_width(min_), width_counts() + signed_width(max_) + 1, 0);
  }
  has_values_ = false;
  low_sum_ = high_sum_ = 0;
  huge_.clear();
}

void IntegerAccumulator::add_fixed(const char* values, std::size_t width, std::size_t count,
                                   Repeats repeats) {
  switch (form_) {
    case StorageForm::boolean:
      std::copy_n(values, count, words_.data());
      break;
    case StorageForm::int32:
    case StorageForm::uint32:
      widen_int32(values, count, form_ == StorageForm::uint32, words_.data());
      break;
    case StorageForm::int96:
      for (std::size_t i = 0; i < count; ++i) wide_[i] = int96_nanoseconds(values + i * width);
      return add_wide(count, repeats);
    case StorageForm::big_endian:
      if (width > sizeof(Int128)) return Accumulator::add_fixed(values, width, count, repeats);
      for (std::size_t i = 0; i < count; ++i)
        wide_[i] = from_big_endian({values + i * width, width});
      return add_wide(count, repeats);
    default:
      std::memcpy(words_.data(), values, count * width);
  }
  add_words(count, repeats);
}

void IntegerAccumulator::add_variable(std::span<const std::string_view> values, Repeats repeats) {
  ValueBatch<std::uint32_t> kept_repeats;
  ValueBatch<BytesKeys::Key> huge_keys;
  std::size_t kept = 0, huge_count = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::string_view bytes = values[i];
    if (bytes.empty()) fail(ErrorKind::corrupt, "a decimal has no bytes");
    if (bytes.size() > sizeof(Int128)) bytes = without_sign_padding(bytes);
    const std::uint32_t times = repeats != nullptr ? repeats[i] : 1;
    if (bytes.size() > sizeof(Int128)) {
      huge_.add(bytes, times);
      huge_keys[huge_count++] = bytes_key(bytes);
    } else {
      wide_[kept] = from_big_endian(bytes);
      kept_repeats[kept++] = times;
    }
  }
  distinct_->add_bytes({huge_keys.data(), huge_count});
  if (kept > 0) add_wide(kept, repeats != nullptr ? kept_repeats.data() : nullptr);
}

void IntegerAccumulator::add_words(std::size_t count, Repeats repeats) {
  const std::span<const std::uint64_t> words(words_.data(), count);
  const bool is_unsigned = form_ == StorageForm::uint64;
  const auto [min, max, sum] = total_integers(words, is_unsigned, repeats);
  widen_bounds(min, max);
  low_sum_ += sum;
  count_widths(words, is_unsigned, repeats, signed_width(min), signed_width(max), width_counts());
  distinct_->add_words(words);
}

void IntegerAccumulator::add_wide(std::size_t count, Repeats repeats) {
  std::size_t words = 0;
  for (std::size_t i = 0; i < count; ++i) {
    words_[words] = static_cast<std::uint64_t>(wide_[i]);
    words += fits_word(wide_[i]);
  }
  if (words == count) return add_words(count, repeats);

  ValueBatch<BytesKeys::Key> keys;
  std::size_t key_count = 0;
  Int128 min = wide_[0], max = min, low_sum = 0, high_sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Int128 value = wide_[i];
    const std::uint64_t times = repeats != nullptr ? repeats[i] : 1;
    if (value < min) [[unlikely]]
      min = value;
    if (value > max) [[unlikely]]
      max = value;
    low_sum += static_cast<Int128>(UInt128{static_cast<std::uint64_t>(value)} * times);
    high_sum += Int128{static_cast<std::int64_t>(value >> 64)} * static_cast<std::int64_t>(times);
    width_counts()[signed_width(value)] += times;
    keys[key_count] = bytes_key({reinterpret_cast<const char*>(&wide_[i]), sizeof value});
    key_count += fits_word(value) ? 0 : 1;
  }
  widen_bounds(min, max);
  low_sum_ += low_sum;
  high_sum_ += high_sum;
  distinct_->add_words({words_.data(), words});
  distinct_->add_bytes({keys.data(), key_count});
}

void IntegerAccumulator::widen_bounds(Int128 min, Int128 max) {
  min_ = has_values_ ? std::min(min_, min) : min;
  max_ = has_values_ ? std::max(max_, max) : max;
  has_values_ = true;
}

void IntegerAccumulator::finish(ColumnProfile& chunk) {
  if (has_values_) {
    chunk.min = BigInt(min_);
    chunk.max = BigInt(max_);
    chunk.sum = {low_sum_};
    if (high_sum_ != 0) chunk.sum += {BigInt(high_sum_) << 64};
    const int lowest = signed_width(min_), highest = signed_width(max_);
    chunk.magnitudes =
        magnitudes_of_widths({width_counts() + lowest, width_counts() + highest + 1}, lowest);
  }
  huge_.add_to(chunk);
}

}  // namespace finetooth
