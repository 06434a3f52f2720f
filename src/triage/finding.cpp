#include "triage/finding.hpp"

#include <algorithm>
#include <array>
#include <bitset>

namespace finetooth {
namespace {

constexpr auto kind_names = std::to_array<std::string_view>(
    {"unreadable", "schema_drift", "timestamp_unit", "null_spike", "bad_statistics",
     "duplicate_file", "invalid_utf8", "rule", "value_shift", "distinct_collapse", "row_count",
     "missing_partition", "partition_mismatch", "writer_change"});

Cell if_any(const std::string& text) { return text.empty() ? Cell() : text; }

std::array<Cell, 9> cells_of(const DataSet& data, const Finding& finding) {
  return {finding.file ? data.files[*finding.file].path : Cell(),
          finding.partition_in(data),
          if_any(finding.column),
          std::string(name_of(finding.kind)),
          std::string(name_of(finding.severity)),
          if_any(finding.observed),
          if_any(finding.expected),
          if_any(finding.related_file),
          finding.quote.empty() ? finding.message : finding.message + ' ' + finding.quote};
}

}  // namespace

std::string_view name_of(FindingKind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kind_names, name);
  if (found == kind_names.end()) return std::nullopt;
  return static_cast<FindingKind>(found - kind_names.begin());
}

std::vector<std::string> finding_kind_names() { return {kind_names.begin(), kind_names.end()}; }

Table findings_table(const std::shared_ptr<const DataSet>& data,
                     const std::shared_ptr<const std::vector<Finding>>& findings) {
  std::vector<Column> columns;
  for (const char* name : {"file", "partition", "column_name", "kind", "severity", "observed",
                           "expected", "related_file", "message"}) {
    columns.push_back({name, ColumnType::text});
  }
  return {std::move(columns), findings->size(),
          [data, findings](std::size_t index, std::span<Cell> cells) {
            std::ranges::move(cells_of(*data, (*findings)[index]), cells.begin());
          }};
}

std::vector<std::string> kinds_by_file(const DataSet& data, std::span<const Finding> findings) {
  std::vector<std::bitset<kind_names.size()>> found(data.files.size());
  for (const Finding& finding : findings) {
    if (finding.file) found[*finding.file].set(static_cast<std::size_t>(finding.kind));
  }
  std::vector<std::string> kinds(data.files.size());
  for (std::size_t file = 0; file < found.size(); ++file) {
    for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
      if (found[file][kind]) (kinds[file] += kinds[file].empty() ? "" : ";") += kind_names[kind];
    }
  }
  return kinds;
}

}  // namespace finetooth
