#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/printable.hpp"
#include "triage/names.hpp"
#include "triage/numbers.hpp"
#include "triage/rules/rule.hpp"
#include "triage/wording.hpp"

namespace finetooth {
namespace {

/// With fewer values, a column may be unique or free of nulls by chance.
constexpr double least_values = 20;

std::string toml_string(std::string_view text) {
  std::string toml = "\"";
  for (const char c : to_valid_utf8(text)) {
    const bool is_control = static_cast<unsigned char>(c) < 0x20 || c == 0x7F;
    if (c == '"' || c == '\\') toml += '\\';
    toml += is_control ? fmt::format("\\u{:04X}", c) : std::string(1, c);
  }
  return toml + '"';
}

/// The next of 1, 2, 5, 10, 20 … from a positive number on.
double round_up(double number) {
  const double power = std::pow(10, std::floor(std::log10(number)));
  const double digits = number / power;
  return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

/// What a column has in the healthy files.
struct Habit {
  std::size_t files = 0;
  const ValueType* type = nullptr;
  bool has_one_type = true;
  double values = 0;
  double highest_null_rate = 0;
  bool is_unique = true;
  double min = INFINITY;
  double max = -INFINITY;

  void add_type(const ValueType& own) {
    ++files;
    if (own.kind == ValueKind::null) return;
    has_one_type &= type == nullptr || *type == own;
    type = &own;
  }

  void add_values(const ColumnProfile& column, const ValueType& own) {
    values += column.values;
    if (column.nulls > 0) {
      highest_null_rate = std::max(
          highest_null_rate, static_cast<double>(column.nulls) / (column.values + column.nulls));
    }
    is_unique &= column.distinct == column.values;
    min = std::fmin(min, number_of(column.min, own));
    max = std::fmax(max, number_of(column.max, own));
  }

  std::string settings(const std::string& name) const {
    if (values < least_values || type == nullptr) return "";
    std::string text;
    if (highest_null_rate == 0) {
      text += "not_null = true\n";
    } else if (highest_null_rate <= 0.3) {
      text += fmt::format("max_null_rate = {:.2}\n", round_up(1.5 * highest_null_rate));
    }
    if (!has_one_type) return text;
    const bool is_identifier = names_an_identifier(name);
    if (is_unique && (is_identifier || type->kind == ValueKind::uuid)) text += "unique = true\n";
    if (!std::isfinite(min) || !std::isfinite(max)) return text;
    if (type->is_number()) {
      if (min >= 0) text += "min = 0\n";
      // Ids, counters and times only ever grow.
      const bool may_grow = is_identifier || names_a_time(name) || is_unique || max > 1e8;
      if (!may_grow && max > 0) text += fmt::format("max = {:.12}\n", round_up(3 * max));
      if (!may_grow && min < 0) text += fmt::format("min = {:.12}\n", -round_up(-3 * min));
    } else if ((type->kind == ValueKind::timestamp || type->kind == ValueKind::date) && min > 0 &&
               min < 1e11) {
      text += fmt::format("min = {}-01-01\n", day_text(min).substr(0, 4));
    }
    return text;
  }
};

}  // namespace

std::string suggest_rules(const DataSet& data, std::span<const Finding> findings) {
  std::vector<bool> is_healthy;
  is_healthy.reserve(data.files.size());
  for (const FileResult& file : data.files) is_healthy.push_back(!file.failure);
  for (const Finding& finding : findings) {
    if (finding.file) is_healthy[*finding.file] = false;
  }
  std::vector<Habit> habits(data.columns.size());
  std::size_t files = 0;
  std::uint64_t fewest_rows = UINT64_MAX;
  for (std::size_t index = 0; index < data.files.size(); ++index) {
    if (!is_healthy[index]) continue;
    const FileProfile& file = data.files[index].profile;
    const std::vector<std::uint32_t>& columns = data.schema_of(data.files[index]).columns;
    ++files;
    fewest_rows = std::min(fewest_rows, file.rows);
    for (std::size_t i = 0; i < columns.size(); ++i)
      habits[columns[i]].add_type(file.schema->fields[i].type);
    for (const ColumnProfile& column : file.columns) {
      habits[columns[column.field]].add_values(column, file.field_of(column).type);
    }
  }

  std::string text = fmt::format(
      "# Rules that all {} without a finding keep. Edit them to say what must hold,\n"
      "# then check them with: finetooth audit PATH --rules THIS_FILE\n",
      counted(files, "file"));
  if (files == 0) return text;
  text += fmt::format("\n[[rule]]\nmin_rows = {:.0f}\n",
                      fewest_rows == 0 ? 0 : std::max(1.0, round_up(fewest_rows) / 10));
  std::string schema, columns;
  for (std::size_t i = 0; i < habits.size(); ++i) {
    const std::string name = toml_string(data.columns[i].name);
    if (habits[i].files < files || to_valid_utf8(data.columns[i].name) != data.columns[i].name)
      continue;
    if (habits[i].type != nullptr && habits[i].has_one_type) {
      schema += fmt::format("{} = {}\n", name, toml_string(habits[i].type->name));
    }
    if (const std::string settings = habits[i].settings(data.columns[i].name); !settings.empty()) {
      columns += fmt::format("\n[[rule]]\ncolumn = {}\n{}", name, settings);
    }
  }
  return text + (schema.empty() ? "" : "\n[rule.schema]\n" + schema) + columns;
}

}  // namespace finetooth
