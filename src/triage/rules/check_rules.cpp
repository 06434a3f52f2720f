#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "audit/column_names.hpp"
#include "base/printable.hpp"
#include "storage/path_patterns.hpp"
#include "triage/layout/path_date.hpp"
#include "triage/names.hpp"
#include "triage/rules/rule.hpp"
#include "triage/wording.hpp"

namespace finetooth {
namespace {

bool suits(const Bound& bound, const ValueType& type) {
  if (bound.kind == Bound::Kind::text) return type.kind == ValueKind::string;
  if (bound.kind != Bound::Kind::time) return type.is_number();
  return type.kind == ValueKind::date || type.kind == ValueKind::timestamp;
}

/// Exact, for a bound that suits the type.
bool is_beyond(const StoredValue& value, const ValueType& type, const Bound& bound, bool is_max) {
  std::partial_ordering order = std::partial_ordering::unordered;
  if (const auto* text = std::get_if<std::string>(&value)) {
    order = *text <=> bound.text;
  } else if (const auto* real = std::get_if<double>(&value)) {
    // 0.1 as a float is a little more than 0.1 as a double.
    order = *real <=> (type.precision == 32 ? static_cast<float>(bound.real) : bound.real);
  } else if (const auto* ticks = std::get_if<BigInt>(&value)) {
    BigInt limit = bound.digits;
    if (is_max && bound.is_date) limit += seconds_per_day * 1'000'000'000 - 1;
    order = *ticks * (type.kind == ValueKind::date ? seconds_per_day : 1) *
                BigInt::power_of_ten(bound.scale) <=>
            limit * BigInt::power_of_ten(type.scale);
  }
  return is_max ? std::is_gt(order) : std::is_lt(order);
}

/// "timestamp" stands for every unit, and "decimal" for every size. Nulls alone fit any type.
bool has_type(const ValueType& type, std::string_view wanted) {
  const auto plain = [](std::string_view name) {
    std::string text = lower_case(name);
    std::erase(text, ' ');
    return text;
  };
  return type.kind == ValueKind::null || type.name == wanted || plain(type.name) == plain(wanted) ||
         type.name.substr(0, type.name.find_first_of("[(")) == plain(wanted);
}

/// Gives rules the data set's own spelling of their columns' accents.
class Speller {
 public:
  explicit Speller(const DataSet& data) {
    for (const DataSetColumn& column : data.columns)
      spellings_[composed(column.name)] = column.name;
    for (const DataSetColumn& column : data.columns) spellings_[column.name] = column.name;
  }

  Rule respelled(Rule rule) const {
    for (std::string& name : rule.columns) name = spelling_of(name);
    for (std::string& glob : rule.files) glob = composed(glob);
    for (auto& [name, type] : std::exchange(rule.schema, {})) rule.schema[spelling_of(name)] = type;
    return rule;
  }

 private:
  std::string spelling_of(const std::string& name) const {
    const auto found = spellings_.find(spellings_.contains(name) ? name : composed(name));
    return found == spellings_.end() ? name : found->second;
  }

  std::unordered_map<std::string, std::string> spellings_;
};

class RuleCheck {
 public:
  RuleCheck(const Rules& rules, const DataSet& data) : rules_(rules), data_(data) {}

  /// Returns the number of files that the rule concerns.
  std::size_t apply(const Rule& rule) {
    rule_ = &rule;
    for (const std::string& name : rule.columns) check_applies(name);
    const PathPatterns patterns(rule.files);
    std::size_t matched = 0;
    for (file_ = 0; file_ < data_.files.size(); ++file_) {
      const FileResult& file = data_.files[file_];
      if (!rule.files.empty() && !patterns.match(composed(file.path))) continue;
      ++matched;
      if (!file.failure) check_file(file.profile);
    }
    return matched;
  }

  std::vector<Finding> findings() && {
    std::vector<Finding> findings;
    findings.reserve(broken_.size());
    for (auto& [key, finding] : broken_) findings.push_back(std::move(finding));
    return findings;
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    refuse_rule(rules_.path, rule_->line, why);
  }

  void check_applies(const std::string& name) const {
    const auto column = std::ranges::find(data_.columns, name, &DataSetColumn::name);
    if (data_.columns.empty()) return;
    if (column == data_.columns.end()) {
      std::vector<std::string> known;
      known.reserve(data_.columns.size());
      for (const DataSetColumn& each : data_.columns) known.push_back(each.name);
      refuse(UnknownColumn(name, known).what());
    }
    for (const std::optional<Bound>& bound : {rule_->min, rule_->max}) {
      const auto fits = [&](const ValueType& type) {
        return type.kind == ValueKind::null || suits(*bound, type);
      };
      if (!bound || std::ranges::any_of(column->types, fits)) continue;
      refuse(fmt::format(
          "{} is of type {}, so {} is no bound for it{}", name, column->types[0].name, bound->text,
          bound->kind == Bound::Kind::text ? "; write numbers and dates without quotes" : ""));
    }
    if (rule_->unique && column->types[0].is_container())
      refuse(name + " has no values of its own to be unique");
  }

  /// Where a schema has a column: its field, and its index among the profiles or -1.
  using Positions = std::unordered_map<std::string_view, std::pair<const Field*, int>>;

  const Positions& positions_in(const FileProfile& file) {
    const auto [entry, is_new] = positions_.try_emplace(file.schema.get());
    if (is_new) {
      for (const Field& field : file.schema->fields) entry->second[field.name] = {&field, -1};
      for (int i = 0; i < std::ssize(file.columns); ++i) {
        entry->second[file.field_of(file.columns[i]).name].second = i;
      }
    }
    return entry->second;
  }

  void check_file(const FileProfile& file) {
    const Rule& rule = *rule_;
    if (rule.min_rows && file.rows < *rule.min_rows) {
      broke("", "min_rows", counted(file.rows, "row"), "at least " + with_commas(*rule.min_rows));
    }
    const Positions& positions = positions_in(file);
    const auto checked_position = [&](const std::string& name, const std::string& type) {
      const auto found = positions.find(name);
      if (found == positions.end()) {
        broke(name, "missing", "no such column", type.empty() ? "it" : type);
        return -1;
      }
      const auto [field, profile] = found->second;
      if (!type.empty() && !has_type(field->type, type))
        broke(name, "type", "type " + field->type.name, type);
      return profile;
    };
    for (const auto& [name, type] : rule.schema) checked_position(name, type);
    for (const Field& field : rule.extra_columns ? std::span<const Field>() : file.schema->fields) {
      if (!rule.schema.contains(field.name)) broke(field.name, "extra", "an extra column", "none");
    }
    for (const std::string& name : rule.columns) {
      const int at = checked_position(name, rule.type);
      if (at >= 0) check_values(file.columns[at], file.field_of(file.columns[at]));
    }
  }

  void check_values(const ColumnProfile& column, const Field& field) {
    const Rule& rule = *rule_;
    const double rate = static_cast<double>(column.nulls) / (column.values + column.nulls);
    if (rule.not_null && column.nulls > 0)
      broke(field.name, "not_null", counted(column.nulls, "null"), "none");
    if (rule.max_null_rate && rate > *rule.max_null_rate) {
      broke(field.name, "max_null_rate", percent(rate) + " nulls",
            "at most " + percent(*rule.max_null_rate));
    }
    if (rule.unique && column.distinct < column.values) {
      broke(field.name, "unique", counted(column.values - column.distinct, "repeated value"),
            "none");
    }
    if (rule.min) check_bound(field, column.min, *rule.min, false);
    if (rule.max) check_bound(field, column.max, *rule.max, true);
  }

  void check_bound(const Field& field, const StoredValue& value, const Bound& bound, bool is_max) {
    if (std::holds_alternative<std::monostate>(value)) return;
    const std::string wanted = (is_max ? "at most " : "at least ") + bound.text;
    const char* end = is_max ? "maximum" : "minimum";
    if (!suits(bound, field.type)) {
      broke(field.name, "type", "type " + field.type.name, "a type that can be " + wanted);
    } else if (!is_beyond(value, field.type, bound, is_max)) {
      return;
    } else if (bound.kind != Bound::Kind::text) {
      broke(field.name, end, fmt::format("a {} of {}", end, value_text(value, field.type)), wanted);
    } else {
      broke(field.name, end, "text out of range", wanted).quote =
          fmt::format("The {} is {}.", end, value_text(value, field.type));
    }
  }

  Finding& broke(const std::string& column, std::string_view what, const std::string& observed,
                 const std::string& expected) {
    Finding& finding = broken_
                           .try_emplace({file_, column}, Finding{.kind = FindingKind::rule,
                                                                 .severity = rule_->severity,
                                                                 .file = file_,
                                                                 .column = column})
                           .first->second;
    const bool is_first = finding.message.empty();
    finding.severity = std::max(finding.severity, rule_->severity);
    finding.cause += what;
    finding.observed += (is_first ? "" : "; ") + observed;
    finding.expected += (is_first ? "" : "; ") + expected;
    finding.message +=
        fmt::format("{}Has {}; the rule on line {} of {} expects {}.", is_first ? "" : " ",
                    observed, rule_->line, rules_.path, expected);
    return finding;
  }

  const Rules& rules_;
  const DataSet& data_;
  const Rule* rule_ = nullptr;
  std::size_t file_ = 0;
  std::unordered_map<const Schema*, Positions> positions_;
  std::map<std::pair<std::size_t, std::string>, Finding> broken_;
};

}  // namespace

void check_rules(const Rules& rules, const DataSet& data, std::vector<Finding>& findings,
                 std::vector<std::string>& notes) {
  RuleCheck check(rules, data);
  const Speller speller(data);
  for (const Rule& rule : rules.rules) {
    if (check.apply(speller.respelled(rule)) > 0) continue;
    notes.push_back(
        fmt::format("The rule on line {} of {} matches no file.", rule.line, rules.path));
  }
  for (Finding& finding : std::move(check).findings()) findings.push_back(std::move(finding));
}

}  // namespace finetooth
