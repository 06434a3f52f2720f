// The value of one field of one line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "finetooth/table.hpp"

namespace finetooth {

enum class Level : std::uint8_t { trace, debug, info, warning, error, fatal };

std::string_view name_of(Level level);

/// In any letter case, and by other systems' names too, such as WARN and CRITICAL.
std::optional<Level> level_named(std::string_view name);

/// From 0, an emergency, to 7.
Level level_of_syslog_severity(unsigned severity);

/// Microseconds since the epoch.
using Time = std::int64_t;
inline constexpr Time one_second = 1'000'000;

inline Time round_down(Time time, Time step) {
  const Time past = time % step;
  return time - (past < 0 ? past + step : past);
}

Timestamp to_timestamp(Time time);

/// Borrows its text from the line or its parser.
struct Value {
  enum class Kind : std::uint8_t { missing, boolean, integer, real, time, text };

  Kind kind = Kind::missing;
  /// Also a boolean, a time, or the rank of a level, whose name is the text.
  std::int64_t integer = 0;
  double real = 0;
  /// For a number that was found in text: as it was written.
  std::string_view text;

  static Value of_integer(std::int64_t number) { return {Kind::integer, number}; }
  static Value of_text(std::string_view text) { return {.kind = Kind::text, .text = text}; }
  static Value of_time(std::optional<Time> time) {
    return time ? Value{Kind::time, *time} : Value();
  }
  static Value of_level(std::optional<Level> level) {
    return level ? Value{Kind::text, static_cast<int>(*level), 0, name_of(*level)} : Value();
  }
  /// Missing if the text is empty.
  static Value if_any(std::string_view text) { return text.empty() ? Value() : of_text(text); }
  /// A number if it is written as JSON would have it, else text. So 007 stays text.
  static Value typed(std::string_view text);

  bool is_missing() const { return kind == Kind::missing; }
  bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
  double number() const { return kind == Kind::real ? real : static_cast<double>(integer); }

  /// As the table writers would spell it, in `scratch` if the line does not.
  std::string_view spelled(std::string& scratch) const;
};

inline bool fits_double(std::int64_t integer) {
  return integer >= -(1LL << 53) && integer <= 1LL << 53;
}

/// Text goes into the memory that the cell has, if it holds text.
void set_cell(const Value& value, Cell& cell);
Cell to_cell(const Value& value);

/// Appends bytes that sort as the values do, missing ones first.
void append_value(const Value& value, std::string& bytes);
/// The inverse, which moves `bytes` on.
void take_cell(std::string_view& bytes, Cell& cell);

}  // namespace finetooth
