// The loops that touch every byte of a text, built for each instruction set.
// Each text needs read_slack after it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/byte_buffer.hpp"

namespace finetooth {

struct ByteSurvey {
  std::uint64_t newlines = 0;
  /// Bytes below the space, other than LF and the tab.
  bool has_control = false;
  bool ascii = true;
};

ByteSurvey survey_bytes(std::string_view text);

/// Replaces `lines` with the lines of a text that ends in a newline, each without it.
void split_lines(std::string_view text, std::vector<std::string_view>& lines);

/// Writes the text in lower case to `lowered`, and the offsets at which runs of [0-9A-Za-z_] and
/// bytes beyond ASCII start and end to `edges`. Each needs read_slack more room than it gets.
/// Returns the edge count.
std::size_t find_ascii_words(std::string_view text, char* lowered, std::uint32_t* edges);

/// These return the text's size if there is no such place.
std::size_t find_non_ascii(std::string_view text);
/// A control character other than the tab, or any from U+0080 to U+00BF, which has the others.
std::size_t find_unprintable(std::string_view text);
std::size_t find_literal(std::string_view text, std::string_view needle);
/// `loose_bits` has a byte for each of the needle's, with the bits in which the text may differ.
std::size_t find_literal(std::string_view text, std::string_view needle,
                         std::string_view loose_bits);

struct QuoteSurvey {
  std::size_t count;
  bool has_backslash;
};
/// Writes the offset of each double quote to `places`, which needs read_slack more room.
QuoteSurvey find_quotes(std::string_view text, std::uint32_t* places);

/// Writes the text with the 26 letters from `first`, 'A' or 'a', in their other case. `flipped`
/// needs read_slack more room than it gets.
void flip_ascii_case(std::string_view text, char first, char* flipped);

struct AsciiSet {
  /// Bit c / 16 of row c % 16, so that one byte shuffle looks up a whole vector.
  alignas(16) std::array<std::uint8_t, 16> rows{};

  explicit AsciiSet(std::string_view members = {}) {
    for (const unsigned char c : members) rows[c % 16] |= 1U << c / 16;
  }
  bool has(unsigned char c) const { return (rows[c % 16] >> c / 16 & 1) != 0; }
};

/// Bit i is set if text[i] is in the set, for 64 bytes.
std::uint64_t mark_members(const char* text, const AsciiSet& set);

/// Bit i is set if text[i] is no digit, for 64 bytes.
std::uint64_t mark_non_digits(const char* text);

/// One bit for each of 64 bytes.
struct TokenMarks {
  /// Blanks, brackets, quotes and = , ; : |
  std::uint64_t breaks;
  /// Digits and both slashes.
  std::uint64_t digits_and_slashes;
};

/// Fills size / 64 + 1 marks. Places past the end are breaks.
void mark_tokens(std::string_view text, TokenMarks* marks);

}  // namespace finetooth
