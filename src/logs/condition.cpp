#include "logs/condition.hpp"

#include <array>
#include <charconv>
#include <ranges>

#include "base/fail.hpp"
#include "logs/lustre.hpp"
#include "text/words.hpp"

namespace finetooth {
namespace {

using Test = Condition::Test;
using Kind = Value::Kind;

/// Looser than Value::typed: 007 and 1e3 count.
Value as_number(std::string_view text) {
  if (const Value typed = Value::typed(text); typed.is_number()) return typed;
  Value value{Kind::real};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value.real);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole && !is_letter(text.back()) ? value : Value();
}

}  // namespace

Condition Condition::from_text(std::string_view text) {
  static constexpr auto operators =
      std::to_array<std::pair<std::string_view, Test>>({{"==", Test::equal},
                                                        {"=~", Test::matches},
                                                        {"=", Test::equal},
                                                        {"!=", Test::not_equal},
                                                        {"!~", Test::does_not_match},
                                                        {"<=", Test::less_or_equal},
                                                        {"<", Test::less},
                                                        {">=", Test::greater_or_equal},
                                                        {">", Test::greater},
                                                        {"~", Test::matches}});
  TextCursor in(text);
  const std::string field(trimmed(in.take(text.find_first_of("=!<>~"))));
  for (const auto& [spelling, test] : operators) {
    if (field.empty() || !in.skip(spelling)) continue;
    // Spaces around the operator are not part of the value, but those in a regex may well be.
    const bool spaced = text[text.size() - in.rest().size() - spelling.size() - 1] == ' ';
    return {field, test, std::string(spaced ? trimmed(in.rest()) : in.rest())};
  }
  fail(ErrorKind::usage,
       "--where '{}' needs a field, one of = != < <= > >= ~ !~ and a value; "
       "quote it if it holds < or >",
       text);
}

std::optional<std::uint32_t> lustre_bits_named(std::string_view field, std::string_view value) {
  const std::vector<std::string> names = lustre_bit_names(field);
  if (names.empty() || value.empty()) return std::nullopt;
  std::uint32_t bits = 0;
  const std::string small = unicode_lower_case(value);
  const std::string_view hex = std::string_view(small).substr(small.starts_with("0x") ? 2 : 0);
  if (const auto [end, error] = std::from_chars(hex.data(), hex.data() + hex.size(), bits, 16);
      error == std::errc() && end == hex.data() + hex.size()) {
    return bits;
  }
  bits = 0;
  for (const auto name : std::views::split(small, '+')) {
    const auto found = std::ranges::find(names, std::string_view(name.begin(), name.end()));
    if (found == names.end()) return std::nullopt;
    bits |= 1U << (found - names.begin());
  }
  return bits;
}

ConditionTest::ConditionTest(const Condition& condition, Calendar& calendar)
    : test_(condition.test),
      text_(condition.value),
      bits_(lustre_bits_named(condition.field, text_)) {
  if (test_ == Test::matches || test_ == Test::does_not_match) {
    regex_.emplace(text_, "--where " + condition.field + " ~");
  } else if (text_.empty()) {
    return;
  } else if (condition.field == "time") {
    kind_ = Kind::time;
    integer_ = calendar.time_typed_for("--where time", text_);
  } else if (condition.field == "level") {
    const std::optional<Level> level = level_named(text_);
    if (!level) {
      fail(ErrorKind::usage,
           "--where level: '{}' is not a level; there are trace, debug, info, warning, error and "
           "fatal",
           text_);
    }
    is_level_ = true;
    integer_ = static_cast<int>(*level);
  } else if (const Value number = as_number(text_); number.is_number()) {
    kind_ = number.kind;
    integer_ = number.integer;
    real_ = number.number();
  }
}

std::partial_ordering ConditionTest::compare(const Value& value) {
  const bool asks_equality = test_ == Test::equal || test_ == Test::not_equal;
  if (value.is_missing()) {
    return asks_equality && text_.empty() ? std::partial_ordering::equivalent
                                          : std::partial_ordering::unordered;
  }
  if (is_level_ || kind_ == Kind::time) return value.integer <=> integer_;
  // Text such as an id or a version is equal only if it is written the same.
  const bool is_text =
      value.kind == Kind::text || (value.kind == Kind::real && !value.text.empty());
  if (kind_ == Kind::text || (asks_equality && is_text)) return value.spelled(scratch_) <=> text_;
  const Value number = value.kind == Kind::text ? as_number(value.text) : value;
  if (!number.is_number()) return std::partial_ordering::unordered;
  if (number.kind == Kind::integer && kind_ == Kind::integer) return number.integer <=> integer_;
  return number.number() <=> real_;
}

bool ConditionTest::holds(const Value& value, bool is_bit_set) {
  const auto equals = [&] {
    if (!is_bit_set || !bits_ || *bits_ == 0) return compare(value) == 0;
    return (value.integer & *bits_) == *bits_;
  };
  switch (test_) {
    case Test::equal:
      return equals();
    case Test::not_equal:
      return !equals();
    case Test::less:
      return compare(value) < 0;
    case Test::less_or_equal:
      return compare(value) <= 0;
    case Test::greater:
      return compare(value) > 0;
    case Test::greater_or_equal:
      return compare(value) >= 0;
    case Test::matches:
    case Test::does_not_match:
      break;
  }
  return (!value.is_missing() && regex_->is_in(value.spelled(scratch_))) ==
         (test_ == Test::matches);
}

}  // namespace finetooth
