#include "text/vector_scan.hpp"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "text/vector_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace finetooth::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<std::uint8_t, 64>;
using Bytes = hn::Vec<Tag>;
using Flags = hn::Mask<Tag>;

HWY_INLINE Bytes load(const char* at) {
  return hn::LoadU(Tag(), reinterpret_cast<const std::uint8_t*>(at));
}
HWY_INLINE Bytes all(int byte) { return hn::Set(Tag(), static_cast<std::uint8_t>(byte)); }
HWY_INLINE Flags is(Bytes bytes, char wanted) { return hn::Eq(bytes, all(wanted)); }
HWY_INLINE Flags is_within(Bytes bytes, char first, char last) {
  return hn::Lt(hn::Sub(bytes, all(first)), all(last - first + 1));
}

HWY_INLINE Flags is_control(Bytes bytes) {
  return hn::AndNot(is(bytes, '\t'), hn::Lt(bytes, all(' ')));
}

/// Bit i is test's answer for place i, for 64 places. It is asked about a vector at a time.
template <class Test>
HWY_INLINE std::uint64_t bits_where(const Test& test) {
  std::uint64_t bits = 0;
  HWY_UNROLL(4)
  for (std::size_t at = 0; at < 64; at += hn::Lanes(Tag())) {
    std::uint64_t part = 0;
    hn::StoreMaskBits(Tag(), test(at), reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << at;
  }
  return bits;
}

HWY_INLINE std::uint64_t first_bits(std::size_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// Writes a vector at a time, and so some past the end.
HWY_INLINE std::uint32_t* write_places(std::uint64_t bits, std::uint32_t base, std::uint32_t* out) {
  const hn::CappedTag<std::uint32_t, 16> tag;
  HWY_UNROLL(4)
  for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    const std::uint64_t part = bits >> at & first_bits(hn::Lanes(tag));
    const auto* part_bytes = reinterpret_cast<const std::uint8_t*>(&part);
    hn::StoreU(hn::CompressBits(hn::Iota(tag, base + at), part_bytes), tag, out);
    out += hwy::PopCount(part);
  }
  return out;
}

ByteSurvey survey(std::string_view text) {
  ByteSurvey found;
  std::uint64_t controls = 0;
  std::uint64_t high = 0;
  const auto take = [&](const char* at, std::uint64_t inside) {
    const std::uint64_t newlines =
        bits_where([&](std::size_t i) { return is(load(at + i), '\n'); });
    found.newlines += hwy::PopCount(inside & newlines);
    controls |=
        inside & ~newlines & bits_where([&](std::size_t i) { return is_control(load(at + i)); });
    high |= inside & bits_where([&](std::size_t i) { return hn::TestBit(load(at + i), all(128)); });
  };
  std::size_t done = 0;
  for (; done + 64 <= text.size(); done += 64) take(text.data() + done, first_bits(64));
  if (done < text.size()) take(text.data() + done, first_bits(text.size() - done));
  found.has_control = controls != 0;
  found.ascii = high == 0;
  return found;
}

void lines_of(std::string_view text, std::vector<std::string_view>& lines) {
  lines.clear();
  std::size_t start = 0;
  constexpr std::size_t stretch = 8192;
  std::uint32_t ends[stretch + 1];
  for (std::size_t first = 0; first < text.size(); first += stretch) {
    std::uint32_t* out = ends;
    const std::size_t size = std::min(stretch, text.size() - first);
    for (std::size_t done = 0; done < size; done += 64) {
      const char* at = text.data() + first + done;
      std::uint64_t bits = first_bits(size - done) &
                           bits_where([&](std::size_t i) { return is(load(at + i), '\n'); });
      // Most lines are longer than a step, so the first end is written without a branch.
      *out = done + std::countr_zero(bits);
      out += bits != 0 ? 1 : 0;
      while ((bits &= bits - 1) != 0) *out++ = done + std::countr_zero(bits);
    }
    for (const std::uint32_t* end = ends; end != out; ++end) {
      lines.emplace_back(text.data() + start, first + *end - start);
      start = first + *end + 1;
    }
  }
}

std::size_t ascii_words(std::string_view text, char* lowered, std::uint32_t* edges) {
  std::uint32_t* out = edges;
  std::uint64_t in_word = 0;
  for (std::size_t done = 0; done <= text.size(); done += 64) {
    const std::uint64_t word = first_bits(text.size() - done) & bits_where([&](std::size_t i) {
                                 const Bytes bytes = load(text.data() + done + i);
                                 const Bytes small = hn::Or(bytes, all(32));
                                 const Flags letter = is_within(small, 'a', 'z');
                                 hn::StoreU(hn::IfThenElse(letter, small, bytes), Tag(),
                                            reinterpret_cast<std::uint8_t*>(lowered + done + i));
                                 return hn::Or(hn::Or(letter, hn::TestBit(bytes, all(128))),
                                               hn::Or(is_within(bytes, '0', '9'), is(bytes, '_')));
                               });
    out = write_places(word ^ (word << 1 | in_word), done, out);
    in_word = word >> 63;
  }
  return out - edges;
}

template <class Test>
HWY_INLINE std::size_t first_where(std::string_view text, const Test& test) {
  for (std::size_t done = 0; done < text.size(); done += 64) {
    const std::uint64_t bits =
        bits_where([&](std::size_t i) { return test(load(text.data() + done + i)); });
    if (bits != 0) return std::min(text.size(), done + std::countr_zero(bits));
  }
  return text.size();
}

std::size_t non_ascii(std::string_view text) {
  return first_where(text, [](Bytes bytes) { return hn::TestBit(bytes, all(128)); });
}

std::size_t unprintable(std::string_view text) {
  return first_where(text, [](Bytes bytes) {
    return hn::Or(is_control(bytes), hn::Or(is(bytes, '\x7F'), is(bytes, '\xC2')));
  });
}

bool starts_loosely(const char* text, std::string_view needle, std::string_view loose_bits) {
  for (std::size_t i = 0; i < needle.size(); ++i) {
    if (((text[i] ^ needle[i]) & ~loose_bits[i]) != 0) return false;
  }
  return true;
}

/// Compares in full only where the needle's first, middle and last bytes are in place.
std::size_t literal(std::string_view text, std::string_view needle, std::string_view loose_bits) {
  if (needle.size() > text.size()) return text.size();
  if (needle.empty()) return 0;
  const std::size_t last = needle.size() - 1;
  // The letters of one script share their leading byte, so the one after it tells more.
  const auto telling = [&](std::size_t at) {
    return at < last && (needle[at] & 0xC0) == 0xC0 ? at + 1 : at;
  };
  const std::array offsets = {telling(0), telling(needle.size() / 2)};
  const auto loose_at = [&](std::size_t at) {
    return all(loose_bits.empty() ? 0 : loose_bits[at]);
  };
  const Bytes loose_first = loose_at(offsets[0]);
  const Bytes loose_middle = loose_at(offsets[1]);
  const Bytes loose_last = loose_at(last);
  const Bytes wanted_first = hn::Or(all(needle[offsets[0]]), loose_first);
  const Bytes wanted_middle = hn::Or(all(needle[offsets[1]]), loose_middle);
  const Bytes wanted_last = hn::Or(all(needle[last]), loose_last);
  const std::size_t places = text.size() - last;
  for (std::size_t done = 0; done < places; done += 64) {
    std::uint64_t bits = bits_where([&](std::size_t i) {
      const char* const at = text.data() + done + i;
      return hn::And(hn::Eq(hn::Or(load(at + offsets[0]), loose_first), wanted_first),
                     hn::And(hn::Eq(hn::Or(load(at + offsets[1]), loose_middle), wanted_middle),
                             hn::Eq(hn::Or(load(at + last), loose_last), wanted_last)));
    });
    for (; bits != 0; bits &= bits - 1) {
      const std::size_t at = done + std::countr_zero(bits);
      if (at >= places) break;
      if (loose_bits.empty() ? std::memcmp(text.data() + at, needle.data(), needle.size()) == 0
                             : starts_loosely(text.data() + at, needle, loose_bits)) {
        return at;
      }
    }
  }
  return text.size();
}

QuoteSurvey quotes(std::string_view text, std::uint32_t* places) {
  std::uint32_t* out = places;
  std::uint64_t backslashes = 0;
  for (std::size_t done = 0; done < text.size(); done += 64) {
    const auto where = [&](char wanted) {
      return first_bits(text.size() - done) &
             bits_where([&](std::size_t i) { return is(load(text.data() + done + i), wanted); });
    };
    backslashes |= where('\\');
    out = write_places(where('"'), done, out);
  }
  return {static_cast<std::size_t>(out - places), backslashes != 0};
}

void flip_case(std::string_view text, char first, char* flipped) {
  for (std::size_t done = 0; done < text.size(); done += hn::Lanes(Tag())) {
    const Bytes bytes = load(text.data() + done);
    const Flags letter = is_within(bytes, first, static_cast<char>(first + 25));
    hn::StoreU(hn::IfThenElse(letter, hn::Xor(bytes, all(32)), bytes), Tag(),
               reinterpret_cast<std::uint8_t*>(flipped + done));
  }
}

std::uint64_t members(const char* text, const AsciiSet& set) {
  alignas(16) static constexpr std::uint8_t column_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  const Bytes rows = hn::LoadDup128(Tag(), set.rows.data());
  const Bytes columns = hn::LoadDup128(Tag(), column_bits);
  return bits_where([&](std::size_t i) {
    const Bytes bytes = load(text + i);
    const Bytes row = hn::TableLookupBytes(rows, hn::And(bytes, all(15)));
    return hn::Ne(hn::And(row, hn::TableLookupBytes(columns, hn::ShiftRight<4>(bytes))), all(0));
  });
}

std::uint64_t non_digits(const char* text) {
  return ~bits_where([&](std::size_t i) { return is_within(load(text + i), '0', '9'); });
}

void tokens(std::string_view text, TokenMarks* marks) {
  for (std::size_t done = 0; done <= text.size(); done += 64) {
    const char* at = text.data() + done;
    const std::uint64_t breaks = bits_where([&](std::size_t i) {
      const Bytes bytes = load(at + i);
      // Setting this bit turns square brackets into curly ones.
      const Bytes curly = hn::Or(bytes, all(32));
      const Flags brackets = hn::Or(is(curly, '{'), is(curly, '}'));
      const Flags ranges = hn::Or(is_within(bytes, '\'', ')'), is_within(bytes, ':', '>'));
      const Flags others = hn::Or(hn::Or(is(bytes, '"'), is(bytes, ',')), is(bytes, '|'));
      return hn::Or(hn::Or(brackets, ranges), hn::Or(others, is_within(bytes, '\0', ' ')));
    });
    const std::uint64_t suspects = bits_where([&](std::size_t i) {
      return hn::Or(is_within(load(at + i), '/', '9'), is(load(at + i), '\\'));
    });
    const std::uint64_t inside = first_bits(text.size() - done);
    *marks++ = {breaks | ~inside, suspects & inside};
  }
}

}  // namespace
}  // namespace finetooth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace finetooth {

HWY_EXPORT(survey);
HWY_EXPORT(lines_of);
HWY_EXPORT(ascii_words);
HWY_EXPORT(non_ascii);
HWY_EXPORT(unprintable);
HWY_EXPORT(literal);
HWY_EXPORT(quotes);
HWY_EXPORT(flip_case);
HWY_EXPORT(members);
HWY_EXPORT(non_digits);
HWY_EXPORT(tokens);

ByteSurvey survey_bytes(std::string_view text) { return HWY_DYNAMIC_DISPATCH(survey)(text); }

void split_lines(std::string_view text, std::vector<std::string_view>& lines) {
  HWY_DYNAMIC_DISPATCH(lines_of)(text, lines);
}

std::size_t find_ascii_words(std::string_view text, char* lowered, std::uint32_t* edges) {
  return HWY_DYNAMIC_DISPATCH(ascii_words)(text, lowered, edges);
}

std::size_t find_non_ascii(std::string_view text) { return HWY_DYNAMIC_DISPATCH(non_ascii)(text); }

std::size_t find_unprintable(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(unprintable)(text);
}

std::size_t find_literal(std::string_view text, std::string_view needle) {
  return find_literal(text, needle, {});
}

std::size_t find_literal(std::string_view text, std::string_view needle,
                         std::string_view loose_bits) {
  return HWY_DYNAMIC_DISPATCH(literal)(text, needle, loose_bits);
}

QuoteSurvey find_quotes(std::string_view text, std::uint32_t* places) {
  return HWY_DYNAMIC_DISPATCH(quotes)(text, places);
}

void flip_ascii_case(std::string_view text, char first, char* flipped) {
  HWY_DYNAMIC_DISPATCH(flip_case)(text, first, flipped);
}

std::uint64_t mark_members(const char* text, const AsciiSet& set) {
  return HWY_DYNAMIC_DISPATCH(members)(text, set);
}

std::uint64_t mark_non_digits(const char* text) { return HWY_DYNAMIC_DISPATCH(non_digits)(text); }

void mark_tokens(std::string_view text, TokenMarks* marks) {
  HWY_DYNAMIC_DISPATCH(tokens)(text, marks);
}

}  // namespace finetooth
#endif
