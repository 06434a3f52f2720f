// What only the user knows about a data set.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/runtime.hpp"
#include "triage/finding.hpp"

namespace finetooth {

/// One end of a range, as it was typed.
struct Bound {
  enum class Kind { integer, real, time, text };

  Kind kind = Kind::integer;
  /// A number or time exactly, as digits / 10^scale; a time in seconds since the epoch.
  BigInt digits;
  int scale = 0;
  double real = 0;
  std::string text;
  /// As a maximum, a date lets in the whole day.
  bool is_date = false;
};

struct Rule {
  /// Of its [[rule]] heading.
  int line = 0;
  Severity severity = Severity::error;
  /// Globs. None: every file.
  std::vector<std::string> files;

  std::optional<std::uint64_t> min_rows;
  /// Types by column.
  std::map<std::string, std::string> schema;
  bool extra_columns = true;

  /// The rest holds for each of these.
  std::vector<std::string> columns;
  std::string type;
  bool not_null = false;
  std::optional<double> max_null_rate;
  bool unique = false;
  std::optional<Bound> min;
  std::optional<Bound> max;
};

struct Rules {
  std::string path;
  std::vector<Rule> rules;
};

[[noreturn]] void refuse_rule(const std::string& path, std::size_t line, std::string_view why);

/// Throws a usage error that gives the line.
Rules read_rules(const std::string& path, const Runtime& runtime);

/// One finding for each file and column. Throws for a rule that cannot apply: to a column that no
/// file has, or with a bound of another type. Notes globs that match nothing.
void check_rules(const Rules& rules, const DataSet& data, std::vector<Finding>& findings,
                 std::vector<std::string>& notes);

/// TOML for rules that all files without a finding keep, with some room to spare.
std::string suggest_rules(const DataSet& data, std::span<const Finding> findings);

}  // namespace finetooth
