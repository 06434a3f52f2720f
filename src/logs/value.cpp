#include "logs/value.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/byte_buffer.hpp"
#include "finetooth/codec.hpp"
#include "logs/text_cursor.hpp"
#include "table/cell_text.hpp"

namespace finetooth {

using Kind = Value::Kind;

std::string_view name_of(Level level) {
  static constexpr auto names =
      std::to_array<std::string_view>({"trace", "debug", "info", "warning", "error", "fatal"});
  return names[static_cast<std::size_t>(level)];
}

std::optional<Level> level_named(std::string_view name) {
  using enum Level;
  static constexpr auto known = std::to_array<std::pair<std::string_view, Level>>({
      {"info", info},        {"debug", debug}, {"warn", warning},    {"error", error},
      {"warning", warning},  {"trace", trace}, {"fatal", fatal},     {"notice", info},
      {"critical", fatal},   {"crit", fatal},  {"err", error},       {"severe", error},
      {"alert", fatal},      {"emerg", fatal}, {"emergency", fatal}, {"panic", fatal},
      {"fine", debug},       {"finer", trace}, {"finest", trace},    {"verbose", trace},
      {"information", info}, {"inf", info},    {"wrn", warning},     {"dbg", debug},
      {"ftl", fatal},
  });
  // Layouts pad levels to one width.
  if (name.starts_with(' ') || name.ends_with(' ')) name = trimmed(name);
  const auto in_any_case = [](char written, char small) { return (written | 32) == small; };
  for (const auto& [spelling, level] : known) {
    if (std::ranges::equal(name, spelling, in_any_case)) return level;
  }
  return std::nullopt;
}

Level level_of_syslog_severity(unsigned severity) {
  using enum Level;
  return std::array{fatal, fatal, fatal, error, warning, info, info, debug}[severity % 8];
}

Timestamp to_timestamp(Time time) {
  const Time whole = round_down(time, one_second);
  return {whole / one_second, static_cast<std::uint32_t>(time - whole) * 1000, true};
}

Value Value::typed(std::string_view text) {
  TextCursor in(text);
  in.skip('-');
  const std::string_view whole = in.digits();
  if (whole.empty() || (whole[0] == '0' && whole.size() > 1) || text == "-0") return of_text(text);
  const char* end = text.data() + text.size();
  Value value{.kind = in.at_end() ? Kind::integer : Kind::real, .text = text};
  if (in.at_end()) {
    if (std::from_chars(text.data(), end, value.integer).ec == std::errc()) return value;
  } else if (in.skip('.') && !in.digits().empty() && in.at_end()) {
    if (std::from_chars(text.data(), end, value.real).ec == std::errc()) return value;
  }
  return of_text(text);
}

std::string_view Value::spelled(std::string& scratch) const {
  if (kind == Kind::text || !text.empty()) return text;
  return scratch = text_of(to_cell(*this));
}

void set_cell(const Value& value, Cell& cell) {
  switch (value.kind) {
    case Kind::missing:
      cell = {};
      break;
    case Kind::boolean:
      cell = value.integer != 0;
      break;
    case Kind::integer:
      cell = value.integer;
      break;
    case Kind::real:
      cell = value.real;
      break;
    case Kind::time:
      cell = to_timestamp(value.integer);
      break;
    case Kind::text:
      auto* const text = std::get_if<std::string>(&cell);
      (text != nullptr ? *text : cell.emplace<std::string>()).assign(value.text);
  }
}

Cell to_cell(const Value& value) {
  Cell cell;
  set_cell(value, cell);
  return cell;
}

void append_value(const Value& value, std::string& bytes) {
  bytes += static_cast<char>(value.kind);
  if (value.kind == Kind::text) {
    Codec<std::string>::write(value.text, bytes);
  } else if (value.kind == Kind::real) {
    Codec<double>::write(value.real, bytes);
  } else if (value.kind != Kind::missing) {
    Codec<std::int64_t>::write(value.integer, bytes);
  }
}

void take_cell(std::string_view& bytes, Cell& cell) {
  Value value{take_raw<Kind>(bytes)};
  if (value.kind == Kind::text) {
    cell = Codec<std::string>::read(bytes);
    return;
  }
  if (value.kind == Kind::real) {
    value.real = Codec<double>::read(bytes);
  } else if (value.kind != Kind::missing) {
    value.integer = Codec<std::int64_t>::read(bytes);
  }
  set_cell(value, cell);
}

}  // namespace finetooth
