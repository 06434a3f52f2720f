#pragma once

#include <cstdint>

namespace finetooth {

/// No checksum covers a page's header, and many pages decode under a wrong encoding too. Most
/// writers count the data pages of each encoding in the footer, which shows such damage.
struct EncodingTally {
  std::uint32_t pages = 0;
  /// Changes if the encoding of any one page does.
  std::uint32_t encoding_sum = 0;

  /// `encoding` is a parquet::Encoding::type.
  void add(std::uint32_t encoding, std::uint32_t count) {
    // Two names for one encoding, of which a writer may use both.
    constexpr std::uint32_t plain_dictionary = 2, rle_dictionary = 8;
    pages += count;
    encoding_sum += count * (encoding == plain_dictionary ? rle_dictionary : encoding);
  }

  /// Counts that are absent or incomplete contradict nothing.
  bool contradicts(const EncodingTally& other) const {
    return pages == other.pages && encoding_sum != other.encoding_sum;
  }
};

}  // namespace finetooth
