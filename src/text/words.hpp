// Words as Python finds them: the non-empty pieces of re.split(r"\W+", text.lower()).
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/byte_buffer.hpp"

namespace finetooth {

/// As Python's str.lower, for valid UTF-8.
std::string unicode_lower_case(std::string_view text);

/// At most this many bytes of valid UTF-8, in whole characters.
inline std::string_view cut_to(std::string_view text, std::size_t size) {
  if (size >= text.size()) return text;
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

class WordSplitter {
 public:
  /// The words have read_slack after them, and last until the call returns.
  using Take = std::function<void(std::span<const std::string_view> words)>;

  /// Words of fewer characters are left out.
  explicit WordSplitter(std::size_t min_length = 1)
      : min_length_(std::max<std::size_t>(min_length, 1)) {}

  /// For valid UTF-8 with read_slack after it. Calls `take` as often as it needs to.
  void split(std::string_view text, const Take& take);

 private:
  /// The text in lower case, with a space for each character beyond ASCII that is in no word.
  std::string_view simplified(std::string_view text);
  /// Every byte beyond ASCII is taken as part of a word.
  void split_simple(std::string_view text, bool is_ascii, const Take& take);
  char* room_for(std::size_t size, const Take& take);
  void flush(const Take& take);

  std::size_t min_length_;
  /// For each character below U+10000 that has been met, what `simplified` makes of it.
  std::vector<std::uint32_t> simple_forms_;
  ByteBuffer simplified_;
  ByteBuffer lowered_;
  std::vector<std::uint32_t> edges_;
  std::vector<std::string_view> words_;
  std::size_t word_count_ = 0;
};

}  // namespace finetooth
