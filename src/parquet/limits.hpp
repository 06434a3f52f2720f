// The stated limits on a file, and how a scan divides its memory.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/runtime.hpp"

namespace finetooth {

struct ScanLimits {
  static constexpr std::uint64_t mebibyte = 1 << 20;
  static constexpr int deepest_nesting = 250;
  static constexpr std::uint64_t largest_page_header = 16 * mebibyte;
  static constexpr std::size_t longest_writer_name = 1024;
  static constexpr std::uint64_t most_values_per_column = std::uint64_t{1} << 48;
  /// Of a decimal, in bytes and in digits.
  static constexpr int widest_decimal = 128;
  static constexpr int most_decimal_digits = 300;

  explicit ScanLimits(Runtime& runtime)
      : memory(runtime.working_memory()), thread_memory(memory / runtime.pool().size()) {}

  std::uint64_t memory;
  std::uint64_t thread_memory;

  /// Parsed, a footer takes about ten times its size.
  std::uint64_t largest_footer = std::min(256 * mebibyte, memory / 12);
  std::uint64_t largest_page = std::min(1024 * mebibyte, memory / 3);
  /// Larger pages are read by one thread at a time, and their buffers are not kept.
  std::uint64_t ordinary_page = thread_memory / 8;
  /// Allows for the rounding up of buffers.
  std::uint64_t kept_page() const { return 2 * ordinary_page; }

  /// For the values of all columns that are being counted; the rest spills.
  std::uint64_t distinct_values = memory / 3;
  /// The values that one thread deduplicates at once, which takes five times their size.
  std::uint64_t distinct_piece = std::min(16 * mebibyte, thread_memory / 32);
  std::uint64_t distinct_bitmap = std::min(64 * mebibyte, thread_memory / 16);
};

}  // namespace finetooth
