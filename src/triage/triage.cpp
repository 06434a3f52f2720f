#include "triage/triage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <set>
#include <tuple>

#include "base/printable.hpp"
#include "triage/groups.hpp"
#include "triage/kinds/kinds.hpp"
#include "triage/layout/tables.hpp"

namespace finetooth {
namespace {

/// Files and columns.
using Cells = std::set<std::pair<std::size_t, std::string>>;

Cells cells_with(std::span<const Finding> findings, FindingKind kind, Severity severity) {
  Cells cells;
  for (const Finding& finding : findings) {
    if (finding.kind == kind && finding.severity == severity)
      cells.emplace(*finding.file, finding.column);
  }
  return cells;
}

void append(std::vector<Finding> more, std::vector<Finding>& findings) {
  if (findings.empty()) {
    findings = std::move(more);
  } else {
    std::ranges::move(more, std::back_inserter(findings));
  }
}

/// Returns whether the column's times follow the partitions.
bool check_column(ColumnView& column, const Cells& conflicts) {
  for (Sample& sample : column.samples) {
    sample.is_explained = !conflicts.empty() && sample.type->kind != column.kind &&
                          conflicts.contains({sample.place->file, column.name});
  }
  find_null_spike(column);
  find_timestamp_unit(column);
  find_distinct_collapse(column);
  find_value_shift(column);
  find_repeated_keys(column);
  return find_partition_mismatch(column);
}

/// One fault is one finding: drops what merely follows from another.
void drop_consequences(std::vector<Finding>& findings) {
  using enum FindingKind;
  const Cells wrong_units = cells_with(findings, timestamp_unit, Severity::error);
  const Cells copies = cells_with(findings, duplicate_file, Severity::error);
  std::erase_if(findings, [&](const Finding& finding) {
    if (finding.kind == schema_drift && finding.severity == Severity::warning) {
      return wrong_units.contains({*finding.file, finding.column});
    }
    return finding.kind == partition_mismatch && copies.contains({*finding.file, ""});
  });
}

Verdict check_table(const DataSet& data, std::span<const std::uint32_t> files,
                    const DigestRows& digest_rows, Runtime& runtime) {
  const Layout layout = lay_out(data, files);
  const ColumnIndex index(data, layout);
  Verdict verdict;
  find_schema_drift(data, layout, index, verdict);
  find_type_drift(layout, index, verdict);
  const Cells conflicts = cells_with(verdict.findings, FindingKind::schema_drift, Severity::error);

  std::vector<std::vector<Finding>> by_column(index.columns().size());
  std::vector<const Place*> filled_from(by_column.size());
  std::atomic<bool> times_follow_partitions = false;
  runtime.pool().for_each_index(by_column.size(), [&](std::size_t column) {
    runtime.throw_if_cancelled();
    ColumnView view = index.view(column);
    find_bad_statistics(view);
    find_invalid_utf8(view);
    if (check_column(view, conflicts)) times_follow_partitions = true;
    by_column[column] = std::move(view.findings);
    filled_from[column] = view.filled_from;
  });
  for (std::size_t column = 0; column < by_column.size(); ++column) {
    append(std::move(by_column[column]), verdict.findings);
    if (filled_from[column] == nullptr) continue;
    verdict.notes.push_back(fmt::format("{} has no values before {}.", index.name(column),
                                        layout.moment_name(data.files[filled_from[column]->file])));
  }

  if (digest_rows)
    find_duplicate_files(data, layout, times_follow_partitions, digest_rows, verdict);
  find_row_count(data, layout, verdict);
  find_missing_partitions(data, layout, verdict);
  find_writer_change(data, layout, verdict);
  drop_consequences(verdict.findings);
  return verdict;
}

}  // namespace

Verdict triage(const DataSet& data, const DigestRows& digest_rows, Runtime& runtime) {
  Verdict verdict;
  find_unreadable(data, verdict.findings);
  const auto tables = split_into_tables(data);
  if (tables.size() > 1) {
    verdict.notes.push_back(
        fmt::format("The files form {} with few columns in common, and were compared within each.",
                    counted(tables.size(), "table")));
  }
  for (const std::vector<std::uint32_t>& files : tables) {
    Verdict own = check_table(data, files, digest_rows, runtime);
    append(std::move(own.findings), verdict.findings);
    std::ranges::move(own.notes, std::back_inserter(verdict.notes));
  }
  return verdict;
}

void sort_and_group(const DataSet& data, Verdict& verdict) {
  const auto key = [](const Finding& finding) {
    return std::tuple(finding.file.value_or(SIZE_MAX), std::string_view(finding.partition),
                      std::string_view(finding.column), finding.kind);
  };
  std::ranges::stable_sort(verdict.findings, {}, key);
  const auto repeats = std::ranges::unique(verdict.findings, {}, key);
  verdict.findings.erase(repeats.begin(), repeats.end());
  verdict.groups = group_findings(data, verdict.findings);
}

}  // namespace finetooth
