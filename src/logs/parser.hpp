// What each log format implements. A field is worked out only when someone asks for it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "logs/tidy.hpp"
#include "logs/time_parser.hpp"
#include "logs/value.hpp"

namespace finetooth {

struct LogField {
  std::string name;
  /// Inferred, if it can differ from line to line.
  ColumnType type = ColumnType::inferred;
};

class Parser {
 public:
  virtual ~Parser() = default;

  /// The calls below then tell of this line, which must last and have read_slack after it.
  /// After false they must not be made.
  virtual bool parse(std::string_view line) = 0;
  /// The same, for a line that may have to be `tidied` first.
  virtual bool parse_untidy(std::string_view line) { return parse(tidied(line, tidied_)); }

  virtual std::optional<Time> time(Calendar& calendar) = 0;
  virtual std::optional<Level> level() = 0;
  virtual std::string_view message() = 0;
  /// Who wrote the line: a place in the code, a program, a logger or a client. May be empty.
  virtual std::string_view source() = 0;

  /// The format's own fields, if every line has the same.
  virtual std::span<const LogField> fields() const { return {}; }
  /// A number for field(), or -1 if no line can have such a field.
  virtual int find_field(std::string_view name);
  virtual Value field(int index) = 0;

  struct Entry {
    std::string_view name;
    Value value;
  };
  /// For formats whose lines name their own fields: those other than time, level and message.
  virtual void list_entries(Calendar& /*calendar*/, std::vector<Entry>& /*entries*/) {}

 private:
  ByteBuffer tidied_;
};

std::unique_ptr<Parser> make_access_parser();
std::unique_ptr<Parser> make_app_parser();
std::unique_ptr<Parser> make_json_parser();
std::unique_ptr<Parser> make_logfmt_parser();
std::unique_ptr<Parser> make_lustre_parser();
std::unique_ptr<Parser> make_pattern_parser(const std::string& pattern);
std::unique_ptr<Parser> make_syslog_parser();

/// The fields that every format has.
bool is_common_field(std::string_view name);

}  // namespace finetooth
