#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace finetooth {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(static_cast<char>(c | 32)); }
constexpr bool is_hex(char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_name_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

constexpr std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Wraps around beyond 19 digits.
constexpr std::uint64_t value_of_digits(std::string_view digits) {
  std::uint64_t number = 0;
  for (const char digit : digits) number = 10 * number + (digit - '0');
  return number;
}

/// Whether the character after this text is escaped by a backslash.
constexpr bool is_escaped(std::string_view before) {
  return (before.size() - (before.find_last_not_of('\\') + 1)) % 2 != 0;
}

/// Takes pieces off the front of a text. A call that finds nothing takes nothing.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }
  /// NUL at the end.
  char peek() const { return rest_.empty() ? '\0' : rest_.front(); }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  template <class Test>
  std::string_view take_while(Test test) {
    return take(std::ranges::find_if_not(rest_, test) - rest_.begin());
  }
  /// All that is left, if there is no such character.
  std::string_view take_until(char end) { return take(rest_.find(end)); }
  std::string_view digits() {
    return take_while([](char c) { return is_digit(c); });
  }

  bool skip(char wanted) { return rest_.starts_with(wanted) && !take(1).empty(); }
  bool skip(std::string_view wanted) {
    return rest_.starts_with(wanted) && !take(wanted.size()).empty();
  }
  bool skip_blanks() {
    return !take_while([](char c) { return is_blank(c); }).empty();
  }

  /// What stands between double quotes, with its escapes as they were written.
  std::optional<std::string_view> quoted() {
    if (!rest_.starts_with('"')) return std::nullopt;
    for (std::size_t end = 0; (end = rest_.find('"', end + 1)) != std::string_view::npos;) {
      if (!is_escaped(rest_.substr(0, end))) return take(end + 1).substr(1, end - 1);
    }
    return std::nullopt;
  }

  /// Of at least `least` digits. It takes no more than `most`.
  std::optional<int> number(std::size_t least, std::size_t most) {
    std::size_t count = 0;
    int value = 0;
    for (; count < std::min(most, rest_.size()) && is_digit(rest_[count]); ++count) {
      value = 10 * value + (rest_[count] - '0');
    }
    if (count < least) return std::nullopt;
    rest_.remove_prefix(count);
    return value;
  }

 private:
  std::string_view rest_;
};

}  // namespace finetooth
