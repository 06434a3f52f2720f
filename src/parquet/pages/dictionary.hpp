#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "parquet/buffer.hpp"
#include "parquet/values/accumulator.hpp"

namespace finetooth {

/// A chunk's dictionary and a histogram of its indices: each entry that is used is accumulated
/// once.
class Dictionary {
 public:
  /// `width` is the size of each entry, or 0 if each has its own length. The page must last.
  void load(std::string_view page, std::size_t width, std::uint32_t entries);

  void add_indices(std::string_view bytes, std::uint32_t count, Accumulator& accumulator);
  /// Hands the entries that were counted so far to the accumulator.
  void flush(Accumulator& accumulator);

  /// Forgets the dictionary, and frees the buffers if they are larger than this.
  void clear(std::size_t kept_bytes);

 private:
  /// One more than there are entries, for indices that are out of range.
  std::span<std::uint32_t> counts() const {
    return {reinterpret_cast<std::uint32_t*>(counts_.data()), entries_ + std::size_t{1}};
  }
  void flush_fixed(Accumulator& accumulator);
  void flush_variable(Accumulator& accumulator);

  bool loaded_ = false;
  std::size_t width_ = 0;
  std::uint32_t entries_ = 0;
  std::uint64_t unflushed_ = 0;
  std::string_view page_;
  Buffer counts_, used_;
};

}  // namespace finetooth
