#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <cmath>
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include "base/fail.hpp"
#include "base/near_matches.hpp"
#include "storage/text_file.hpp"
#include "triage/layout/path_date.hpp"
#include "triage/rules/rule.hpp"

namespace finetooth {
namespace {

/// The number that was typed, which the shortest spelling of the double gives back.
Bound real_bound(double value) {
  const std::string text = fmt::format("{}", value);
  const std::size_t e = std::min(text.find('e'), text.size()), dot = std::min(text.find('.'), e);
  const int exponent = e < text.size() ? std::stoi(text.substr(e + 1)) : 0;
  const std::string fraction = dot < e ? text.substr(dot + 1, e - dot - 1) : "";
  const int scale = static_cast<int>(fraction.size()) - exponent;
  return {.kind = Bound::Kind::real,
          .digits = BigInt(std::stoll(text.substr(0, dot) + fraction)) *
                    BigInt::power_of_ten(std::max(0, -scale)),
          .scale = std::max(0, scale),
          .real = value,
          .text = text};
}

Bound time_bound(const toml::date_time& when, bool is_date) {
  namespace chrono = std::chrono;
  const auto& [date, time, offset] = when;
  const chrono::sys_days day = chrono::year(date.year) / date.month / date.day;
  const std::int64_t seconds = day.time_since_epoch().count() * seconds_per_day +
                               time.hour * seconds_per_hour + time.second +
                               (time.minute - (offset ? offset->minutes : 0)) * 60;
  std::ostringstream text;
  is_date ? text << date : text << when;
  return {.kind = Bound::Kind::time,
          .digits = Int128{seconds} * 1'000'000'000 + time.nanosecond,
          .scale = 9,
          .text = text.str(),
          .is_date = is_date};
}

class RuleReader {
 public:
  explicit RuleReader(const std::string& path) : path_(path) {}

  [[noreturn]] void refuse(const toml::source_region& where, std::string_view why) const {
    refuse_rule(path_, where.begin.line, why);
  }

  Rule read(const toml::table& table) const {
    Rule rule{.line = static_cast<int>(table.source().begin.line)};
    for (const auto& [key, node] : table) read_setting(key, node, rule);
    const bool concerns_columns = !rule.type.empty() || table.contains("not_null") ||
                                  rule.max_null_rate || table.contains("unique") || rule.min ||
                                  rule.max;
    if (concerns_columns && rule.columns.empty())
      refuse(table.source(), "this rule names no column");
    if (rule.columns.empty() && !rule.min_rows && rule.schema.empty()) {
      refuse(table.source(), "this rule checks nothing");
    }
    if (!rule.extra_columns && rule.schema.empty())
      refuse(table.source(), "extra_columns needs a schema");
    if (rule.min && rule.max && rule.min->kind != Bound::Kind::text &&
        rule.max->kind != Bound::Kind::text && !rule.max->is_date &&
        rule.min->digits * BigInt::power_of_ten(rule.max->scale) >
            rule.max->digits * BigInt::power_of_ten(rule.min->scale)) {
      refuse(table["min"].node()->source(), "min is greater than max");
    }
    return rule;
  }

 private:
  void read_setting(const toml::key& key, const toml::node& node, Rule& rule) const {
    if (key == "files") {
      rule.files = texts(key, node);
    } else if (key == "column" || key == "columns") {
      std::ranges::move(texts(key, node), std::back_inserter(rule.columns));
    } else if (key == "severity") {
      const auto name = value<std::string>(key, node, R"("error" or "warning")");
      if (name != "error" && name != "warning")
        refuse(node.source(), R"(severity must be "error" or "warning")");
      rule.severity = name == "error" ? Severity::error : Severity::warning;
    } else if (key == "min_rows") {
      const auto rows = value<std::int64_t>(key, node, "a whole number");
      if (rows < 0) refuse(node.source(), "min_rows must not be negative");
      rule.min_rows = rows;
    } else if (key == "schema") {
      if (!node.is_table())
        refuse(node.source(), R"(schema must be a table, such as { id = "int64" })");
      read_schema(*node.as_table(), "", rule);
    } else if (key == "type") {
      rule.type = value<std::string>(key, node, "a type in quotes");
    } else if (key == "max_null_rate") {
      rule.max_null_rate = node.is_number() ? *node.value<double>() : -1;
      if (!(rule.max_null_rate >= 0 && rule.max_null_rate <= 1)) {
        refuse(node.source(), "max_null_rate must be a number from 0 to 1, such as 0.05 for 5%");
      }
    } else if (key == "min" || key == "max") {
      (key == "min" ? rule.min : rule.max) = bound(key, node);
    } else if (key == "not_null" || key == "unique" || key == "extra_columns") {
      bool& flag = key == "not_null" ? rule.not_null
                   : key == "unique" ? rule.unique
                                     : rule.extra_columns;
      flag = value<bool>(key, node, "true or false");
    } else {
      const std::string near =
          suggest_from({"column", "columns", "extra_columns", "files", "max", "max_null_rate",
                        "min", "min_rows", "not_null", "schema", "severity", "type", "unique"},
                       key.str());
      refuse(key.source(), fmt::format("a rule has no setting {}; {}", key.str(), near));
    }
  }

  /// TOML reads address.city = "string" as a table within a table.
  void read_schema(const toml::table& table, const std::string& prefix, Rule& rule) const {
    for (const auto& [key, node] : table) {
      const std::string name = prefix + std::string(key.str());
      if (node.is_table()) {
        read_schema(*node.as_table(), name + '.', rule);
      } else {
        rule.schema[name] = value<std::string>(key, node, "a type in quotes");
      }
    }
  }

  template <class Value>
  Value value(const toml::key& key, const toml::node& node, std::string_view what) const {
    const std::optional<Value> found = node.value_exact<Value>();
    if (!found) refuse(node.source(), fmt::format("{} must be {}", key.str(), what));
    return *found;
  }

  std::vector<std::string> texts(const toml::key& key, const toml::node& node) const {
    const std::string_view what = "text in quotes, or a list of such";
    if (!node.is_array()) return {value<std::string>(key, node, what)};
    std::vector<std::string> texts;
    for (const toml::node& item : *node.as_array())
      texts.push_back(value<std::string>(key, item, what));
    if (texts.empty()) refuse(node.source(), fmt::format("{} is empty", key.str()));
    return texts;
  }

  Bound bound(const toml::key& key, const toml::node& node) const {
    if (const auto integer = node.value_exact<std::int64_t>()) {
      return {.digits = *integer,
              .real = static_cast<double>(*integer),
              .text = std::to_string(*integer)};
    }
    if (const auto real = node.value_exact<double>(); real && std::isfinite(*real))
      return real_bound(*real);
    if (const auto date = node.value_exact<toml::date>())
      return time_bound(toml::date_time(*date), true);
    if (const auto time = node.value_exact<toml::date_time>()) return time_bound(*time, false);
    return {.kind = Bound::Kind::text,
            .text = value<std::string>(key, node, "a finite number, a date, a time or text")};
  }

  const std::string& path_;
};

/// toml++ limits the nesting of values, but recurses once for each dot of a key.
void check_key_depth(std::string_view text, const std::string& path) {
  constexpr std::size_t most_parts = 256;
  std::size_t line = 1, dots = 0;
  for (const char c : text) {
    line += c == '\n';
    dots = c == '\n' || c == '=' || c == ',' ? 0 : dots + (c == '.');
    if (dots < most_parts) continue;
    refuse_rule(path, line, fmt::format("a name has more than {} dotted parts", most_parts));
  }
}

}  // namespace

void refuse_rule(const std::string& path, std::size_t line, std::string_view why) {
  fail(ErrorKind::usage, "{}, line {}: {}", path, line, why);
}

Rules read_rules(const std::string& path, const Runtime& runtime) {
  const RuleReader reader(path);
  const std::string text = read_text_file(path, "--rules", runtime);
  check_key_depth(text, path);
  toml::table document;
  try {
    document = toml::parse(text);
  } catch (const toml::parse_error& error) {
    reader.refuse(error.source(), error.description());
  }
  if (document.empty()) fail(ErrorKind::usage, "{} has no rules; each starts with [[rule]]", path);
  Rules rules{path};
  for (const auto& [key, node] : document) {
    if (key != "rule" || !node.is_array_of_tables()) {
      reader.refuse(key.source(), "each rule must start with the line [[rule]]");
    }
    for (const toml::node& rule : *node.as_array())
      rules.rules.push_back(reader.read(*rule.as_table()));
  }
  return rules;
}

}  // namespace finetooth
