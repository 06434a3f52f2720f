// Asks a log parser for all that it can tell of a line.
#pragma once

#include <string>
#include <vector>

#include "base/printable.hpp"
#include "harness.hpp"
#include "logs/formats.hpp"
#include "logs/shape.hpp"

namespace finetooth {

/// As bytes to compare; none if the line does not parse. `filler` lies in the slack after the line.
inline std::string all_answers(Parser& parser, Calendar& calendar, std::string_view line,
                               char filler) {
  std::vector<int> indices;
  for (const LogField& field : parser.fields()) indices.push_back(parser.find_field(field.name));
  for (const char* name : {"a", "a.b"}) indices.push_back(parser.find_field(name));
  std::erase(indices, -1);

  const Padded padded(line, read_slack, filler);
  if (!parser.parse_untidy(padded.view())) return {};
  std::string answers, scratch;
  const auto add = [&](const Value& value) {
    append_value(value, answers);
    const std::string_view text = value.spelled(scratch);
    check(to_valid_utf8(text) == text);
  };
  add(Value::of_time(parser.time(calendar)));
  add(Value::of_level(parser.level()));
  add(Value::of_text(parser.source()));
  add(Value::of_text(parser.message()));
  for (const int index : indices) add(parser.field(index));
  std::vector<Parser::Entry> entries;
  parser.list_entries(calendar, entries);
  for (const auto& [name, value] : entries) {
    add(Value::of_text(name));
    add(value);
  }
  ByteBuffer shape;
  append_shape(parser.message(), shape);
  return answers.append(shape.view());
}

/// The answers depend neither on the lines before nor on the bytes after.
inline void check_line(Parser& used, Parser& fresh, std::string_view line) {
  static Calendar calendar("America/New_York", 0);
  calendar.set_file_time(1'750'000'000 * one_second);
  check(all_answers(used, calendar, line, '7') == all_answers(fresh, calendar, line, '"'));
}

}  // namespace finetooth
