// One value from its plain encoding.
#pragma once

#include <optional>
#include <string_view>

#include "parquet/buffer.hpp"
#include "parquet/profile/profile.hpp"
#include "parquet/values/storage_form.hpp"

namespace finetooth {

inline std::uint64_t load_big_endian(const char* bytes) {
  return __builtin_bswap64(load<std::uint64_t>(bytes));
}

inline Int128 int96_nanoseconds(const char* value) {
  constexpr std::int64_t epoch_day = 2440588;
  const auto day = load<std::int32_t>(value + 8);
  const Int128 nanoseconds =
      Int128{day - epoch_day} * 86'400'000'000'000 + load<std::int64_t>(value);
  // Spark lets the last years of its range wrap around in 64-bit microseconds, and back on reading.
  constexpr Int128 spark_range = (Int128{1} << 64) * 1000;
  return nanoseconds < -spark_range / 2 ? nanoseconds + spark_range : nanoseconds;
}

/// For a footer's bound. Empty if the bytes are no such value, or NaN.
StoredValue stored_value_of(std::string_view bytes, StorageForm form);

}  // namespace finetooth
