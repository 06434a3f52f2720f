#include "text/words.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <bit>

#include "text/vector_scan.hpp"

namespace finetooth {
namespace {

/// Small enough that a stretch and its words stay in the fastest cache.
constexpr std::size_t stretch = 4096;
constexpr std::uint64_t top_bits = 0x8080808080808080;

/// Neither a word nor the rule for a final sigma reaches across these.
bool is_barrier(char c) { return c == ' ' || c == '\n' || c == ',' || c == '"' || c == '='; }

bool is_outside_words(char c) { return (c & 0x80) == 0 && c != '_' && u_isalnum(c) == 0; }

/// A stretch, and what follows it up to the first such character.
std::string_view first_stretch(std::string_view text, bool (*is_end)(char)) {
  return {text.begin(),
          std::find_if(text.begin() + std::min(text.size(), stretch), text.end(), is_end)};
}

/// Of a character beyond ASCII: its small form if Python's \w matches it, or else a space.
std::string simple_form(UChar32 character, std::string_view bytes) {
  // Its small form is an i and then a dot, which is no letter.
  if (character == U'İ') return "i ";
  const bool is_in_word = (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_N_MASK)) != 0;
  return is_in_word ? unicode_lower_case(bytes) : " ";
}

/// Whether the word, which has read_slack after it, has at least this many.
bool has_characters(std::string_view word, std::size_t least) {
  std::size_t count = 0;
  for (std::size_t done = 0; done < word.size() && count < least; done += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, word.data() + done, sizeof bytes);
    const std::size_t past = 8 * (8 - std::min<std::size_t>(word.size() - done, 8));
    // Each byte starts a character, unless its top bits are 10. The product adds up the marks.
    const std::uint64_t starts = ((~bytes | bytes << 1) & top_bits) << past;
    count += (starts >> 7) * (top_bits >> 7) >> 56;
  }
  return count >= least;
}

}  // namespace

std::string unicode_lower_case(std::string_view text) {
  std::string lowered;
  icu::StringByteSink<std::string> sink(&lowered, text.size());
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, status);
  return lowered;
}

void WordSplitter::split(std::string_view text, const Take& take) {
  while (!text.empty()) {
    const std::string_view piece = first_stretch(text, is_barrier);
    const bool is_ascii = find_non_ascii(piece) == piece.size();
    split_simple(is_ascii ? piece : simplified(piece), is_ascii, take);
    text.remove_prefix(piece.size());
  }
  flush(take);
}

std::string_view WordSplitter::simplified(std::string_view text) {
  // The small form of a capital sigma alone depends on its neighbours.
  ByteBuffer without_sigma;
  if (find_literal(text, "Σ") < text.size()) {
    without_sigma.assign(unicode_lower_case(text));
    text = without_sigma.view();
  }
  simple_forms_.resize(0x10000);
  simplified_.clear();
  // No character grows by more than half.
  char* out = simplified_.room_for(text.size() + text.size() / 2);
  const char* const in = text.data();
  for (std::size_t next = 0; next < text.size();) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, in + next, sizeof bytes);
    std::memcpy(out, &bytes, sizeof bytes);
    const std::size_t ascii =
        std::min<std::size_t>(std::countr_zero(bytes & top_bits) / 8, text.size() - next);
    out += ascii;
    for (next += ascii; next < text.size() && (in[next] & 0x80) != 0;) {
      const std::size_t at = next;
      UChar32 character = 0;
      U8_NEXT_UNSAFE(in, next, character);
      if (character > 0xFFFF) [[unlikely]] {
        const std::string form = simple_form(character, text.substr(at, next - at));
        out = std::ranges::copy(form, out).out;
        continue;
      }
      // Up to three bytes, and then their number.
      std::uint32_t& known = simple_forms_[character];
      if (known == 0) [[unlikely]] {
        const std::string form = simple_form(character, text.substr(at, next - at));
        std::memcpy(&known, form.data(), form.size());
        known |= form.size() << 24;
      }
      const std::uint32_t form = known;
      std::memcpy(out, &form, sizeof form);
      out += form >> 24;
    }
  }
  simplified_.set_end(out);
  return simplified_.view();
}

void WordSplitter::split_simple(std::string_view text, bool is_ascii, const Take& take) {
  while (!text.empty()) {
    const std::string_view piece = first_stretch(text, is_outside_words);
    char* lowered = room_for(piece.size(), take);
    const std::size_t edges = find_ascii_words(piece, lowered, edges_.data());
    lowered_.set_end(lowered + piece.size());

    std::string_view* const first = words_.data() + word_count_;
    std::string_view* out = first;
    const std::size_t min_length = min_length_;
    for (const std::uint32_t *edge = edges_.data(), *end = edge + edges; edge != end; edge += 2) {
      const std::size_t length = edge[1] - edge[0];
      *out = {lowered + edge[0], length};
      out += length >= min_length ? 1 : 0;
    }
    if (!is_ascii && min_length > 1) {
      for (const std::string_view word : std::span(first, std::exchange(out, first))) {
        *out = word;
        out += has_characters(word, min_length) ? 1 : 0;
      }
    }
    word_count_ = out - words_.data();
    text.remove_prefix(piece.size());
  }
}

char* WordSplitter::room_for(std::size_t size, const Take& take) {
  if (lowered_.size() + size > stretch) flush(take);
  // However long the last word of a stretch is, it has only two edges.
  edges_.resize(2 * stretch + read_slack);
  words_.resize(2 * stretch);
  lowered_.room_for(lowered_.empty() ? std::max(size, stretch) : 0);
  return lowered_.data() + lowered_.size();
}

void WordSplitter::flush(const Take& take) {
  if (word_count_ > 0) take({words_.data(), std::exchange(word_count_, 0)});
  lowered_.clear();
}

}  // namespace finetooth
