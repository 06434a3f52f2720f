#include "text/prefilter.hpp"

#include <re2/filtered_re2.h>
#include <re2/re2.h>
#include <unicode/uniset.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <numeric>

#include "text/vector_scan.hpp"

namespace finetooth {
namespace {

/// Each needle costs a pass over the block.
constexpr std::size_t most_needles = 24;
constexpr std::size_t shortest_needle = 2;

/// Pieces of text, in lower case, of which every match holds at least one. None if not known.
std::vector<std::string> needles_of(const RE2& regex) {
  re2::FilteredRE2 filter(shortest_needle);
  int id = 0;
  if (filter.Add(regex.pattern(), regex.options(), &id) != RE2::NoError) return {};
  std::vector<std::string> atoms;
  filter.Compile(&atoms);
  if (atoms.size() > 20 * most_needles) return {};

  // An atom is spared if a text with all the spared ones, and no other, still cannot match.
  std::vector<int> spared;
  const auto spared_could_match = [&] {
    std::vector<int> regexes;
    filter.AllPotentials(spared, &regexes);
    return !regexes.empty();
  };
  if (spared_could_match()) return {};
  std::vector<int> shortest_first(atoms.size());
  std::iota(shortest_first.begin(), shortest_first.end(), 0);
  std::ranges::stable_sort(shortest_first, {}, [&](int atom) { return atoms[atom].size(); });
  std::vector<std::string> needles;
  for (const int atom : shortest_first) {
    spared.push_back(atom);
    if (!spared_could_match()) continue;
    spared.pop_back();
    needles.push_back(atoms[atom]);
  }
  return needles.size() <= most_needles ? needles : std::vector<std::string>();
}

/// The character in each of its cases, itself among them.
std::vector<std::string> cases_of(UChar32 character) {
  icu::UnicodeSet set(character, character);
  set.closeOver(USET_SIMPLE_CASE_INSENSITIVE);
  // The capital I with a dot is the one letter whose small form is two: an i, and a dot.
  if (character == 'i') set.add(U'İ');
  std::vector<std::string> cases(set.size());
  for (int i = 0; i < set.size(); ++i) icu::UnicodeString(set.charAt(i)).toUTF8String(cases[i]);
  return cases;
}

}  // namespace

Prefilter::Prefilter(const Regex& regex) {
  const RE2& compiled = regex.compiled();
  const std::string& pattern = compiled.pattern();
  exact_ = compiled.options().case_sensitive() && !pattern.empty() &&
           pattern.find('\n') == std::string::npos &&
           (compiled.options().literal() ||
            pattern.find_first_of("\\^$.|?*+()[]{}") == std::string::npos);
  if (exact_) {
    needles_.push_back({pattern});
  } else {
    for (const std::string& needle : needles_of(compiled)) add_in_any_case(needle);
  }
}

void Prefilter::add_in_any_case(std::string_view text) {
  Needle needle{std::string(text), std::string(text.size(), '\0')};

  for (std::size_t next = 0; next < text.size();) {
    const std::size_t at = next;
    UChar32 character = 0;
    U8_NEXT_UNSAFE(text, next, character);
    for (const std::string& each : cases_of(character)) {
      if (each.size() != next - at) {
        // Text in ASCII is not searched for the odd ones.
        std::vector<Needle>& list = each.size() == 1 ? needles_ : odd_cases_;
        if (std::ranges::count(list, each, &Needle::bytes) == 0) list.push_back({each});
        continue;
      }
      for (std::size_t i = 0; i < each.size(); ++i)
        needle.loose_bits[at + i] |= each[i] ^ text[at + i];
    }
  }
  needles_.push_back(std::move(needle));
}

std::size_t Prefilter::strength() const {
  const auto size_of = [](const Needle& needle) { return needle.bytes.size(); };
  return needles_.empty() ? 0 : size_of(*std::ranges::min_element(needles_, {}, size_of));
}

void Prefilter::find_lines(const TextBlock& block, std::vector<std::string_view>& lines) const {
  const std::string_view text = block.text;
  if (needles_.empty()) {
    split_lines(text, lines);
    return;
  }
  const std::size_t beyond_ascii = passes_beyond_ascii_ ? 1 : odd_cases_.size();
  const std::size_t searches = needles_.size() + (block.ascii ? 0 : beyond_ascii);
  const auto find = [&](std::size_t search, std::size_t from) {
    const std::string_view rest = text.substr(from);
    const bool is_odd = search >= needles_.size();
    if (is_odd && passes_beyond_ascii_) return from + find_non_ascii(rest);
    const Needle& needle = is_odd ? odd_cases_[search - needles_.size()] : needles_[search];
    return from + find_literal(rest, needle.bytes, needle.loose_bits);
  };
  std::vector<std::size_t> hits(searches);
  for (std::size_t i = 0; i < searches; ++i) hits[i] = find(i, 0);

  lines.clear();
  for (std::size_t hit = 0; (hit = std::ranges::min(hits)) < text.size();) {
    const std::size_t end = text.find('\n', hit);
    std::string_view through_line = text.substr(0, end + 1);
    lines.push_back(take_last_line(through_line));
    for (std::size_t i = 0; i < searches; ++i) {
      if (hits[i] <= end) hits[i] = find(i, end + 1);
    }
  }
}

}  // namespace finetooth
