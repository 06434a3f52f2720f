#include "storage/glob.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <bit>
#include <clocale>
#include <ranges>

#include "base/fail.hpp"
#include "base/spelling.hpp"

namespace finetooth {
namespace {

constexpr std::size_t most_parts = 63;
constexpr std::size_t most_alternatives = 1000;
constexpr auto npos = std::string_view::npos;

constexpr Glob::State bit(std::size_t index) { return Glob::State{1} << index; }

std::vector<std::string> expand_braces(std::string_view text) {
  std::vector<std::string> expanded(1);
  while (!text.empty()) {
    const std::size_t close = text.find('}');
    const std::size_t open = close == npos ? npos : text.rfind('{', close);
    if (open == npos) break;
    std::vector<std::string> longer;
    for (const auto choice : std::views::split(text.substr(open + 1, close - open - 1), ',')) {
      for (const std::string& start : expanded) {
        longer.emplace_back(start).append(text, 0, open).append(choice.begin(), choice.end());
      }
      if (longer.size() > most_alternatives) {
        fail(ErrorKind::usage, "a glob's braces may give at most {} names", most_alternatives);
      }
    }
    expanded = std::move(longer);
    text.remove_prefix(close + 1);
  }
  for (std::string& start : expanded) start += text;
  return expanded;
}

/// `?` stands for one character, whatever the locale of the process.
bool match_utf8(const std::string& pattern, const std::string& name) {
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = ::uselocale(is_all_ascii(name) ? nullptr : utf8);
  const bool matches = ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  ::uselocale(before);
  return matches;
}

}  // namespace

std::vector<std::string_view> names_in(std::string_view path) {
  std::vector<std::string_view> names;
  for (const auto piece : std::views::split(path, '/')) {
    const std::string_view name(piece.begin(), piece.end());
    if (!name.empty() && name != ".") names.push_back(name);
  }
  return names;
}

std::size_t find_wildcard(std::string_view text) { return text.find_first_of("*?[{"); }

bool Glob::Part::matches(std::string_view name) const {
  if (name == text) return true;
  const std::string terminated(name);
  return std::ranges::any_of(
      alternatives, [&](const std::string& pattern) { return match_utf8(pattern, terminated); });
}

Glob::Glob(std::string_view pattern) {
  for (const std::string_view name : names_in(pattern)) {
    if (name.size() > 2 && name.starts_with("**")) {
      // `**.parquet`, as some tools spell `**/*.parquet`.
      parts_.push_back({"**", {}});
    }
    parts_.push_back({std::string(name), expand_braces(name)});
  }
  if (parts_.size() > most_parts) {
    fail(ErrorKind::usage, "a glob may be at most {} folders deep", most_parts);
  }
}

Glob::State Glob::skip_empty_parts(State state) const {
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if ((state & bit(i)) != 0 && parts_[i].is_any_depth()) state |= bit(i + 1);
  }
  return state;
}

Glob::State Glob::step(State state, std::string_view name, bool hidden) const {
  State next = hidden ? 0 : state & bit(parts_.size());
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Part& part = parts_[i];
    if ((state & bit(i)) == 0 || (hidden && !name.starts_with(part.text.front()))) continue;
    if (part.is_any_depth()) {
      next |= bit(i);
    } else if (part.matches(name)) {
      next |= bit(i + 1);
    }
  }
  return skip_empty_parts(next);
}

bool Glob::matches(std::string_view path) const {
  State state = start();
  for (const std::string_view name : names_in(path)) state = step(state, name);
  return matched(state);
}

bool Glob::spells_ending_of(std::string_view name) const {
  if (parts_.empty()) return false;
  const auto spells_ending = [](std::string_view pattern) {
    const std::size_t dot = pattern.rfind('.');
    return dot != npos && find_wildcard(pattern.substr(dot)) == npos;
  };
  const Part& last = parts_.back();
  return std::ranges::all_of(last.alternatives, spells_ending) && last.matches(name);
}

std::string_view Glob::required_prefix(State state) const {
  if (!std::has_single_bit(state) || matched(state)) return {};
  const std::string_view text = parts_[std::countr_zero(state)].text;
  return text.substr(0, std::min(find_wildcard(text), text.find('\\')));
}

bool Glob::is_recursive(State state) const {
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if ((state & bit(i)) != 0 && parts_[i].is_any_depth()) return true;
  }
  return matched(state);
}

}  // namespace finetooth
