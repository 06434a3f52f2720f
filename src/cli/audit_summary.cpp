#include "cli/audit_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/printable.hpp"
#include "cli/console.hpp"
#include "cli/findings_summary.hpp"
#include "triage/wording.hpp"

namespace finetooth {
namespace {

constexpr std::size_t most_columns_shown = 20;

std::string describe_counts(const AuditCounts& counts, const TerminalStyle& style) {
  const std::uint64_t omitted = counts.unreadable + counts.unscanned;
  std::string text = style.bold(fmt::format("{}, {}, {}", counted(counts.files, "file"),
                                            byte_size(counts.bytes), counted(counts.rows, "row")));
  text += ": " + style.green(with_commas(counts.files - omitted) + " ok");
  if (counts.unreadable > 0)
    text += ", " + style.red(with_commas(counts.unreadable) + " unreadable");
  if (counts.unscanned > 0)
    text += ", " + style.yellow(with_commas(counts.unscanned) + " unscanned");
  if (omitted > 0) text += fmt::format(" (totals omit {})", counted(omitted, "file"));
  return text + '\n' + describe_skipped(counts.skipped);
}

std::string describe_unchecked(const std::vector<std::string>& columns) {
  if (columns.empty()) return "";
  return "Not checked: " + printable(some_of(columns, most_columns_shown)) + '\n';
}

/// A view of `table`.
Table with_columns(const Table& table, const std::vector<std::size_t>& kept) {
  Table view{{}, table.row_count};
  for (const std::size_t i : kept) view.columns.push_back(table.columns[i]);
  view.fill_row = [&table, kept](std::size_t index, std::span<Cell> cells) {
    std::vector<Cell> row = table.row(index);
    for (auto [cell, i] : std::views::zip(cells, kept)) cell = std::move(row[i]);
  };
  return view;
}

/// A screen drops the rightmost columns, so on a narrow one the least telling go there.
Table most_telling_first(const Table& totals, const TerminalStyle& style) {
  constexpr std::size_t room_for_all = 160;
  static constexpr std::array order = {
      "column_name", "null_rate", "distinct_approx", "min", "max", "sum",
      "mean",        "type",      "nulls",           "nans"};
  // With --distinct or --sum there are few enough.
  if (style.width >= room_for_all || totals.columns.size() != order.size()) return totals;
  std::vector<std::size_t> kept =
      std::views::iota(0UZ, order.size()) | std::ranges::to<std::vector>();
  std::ranges::sort(
      kept, {}, [&](std::size_t i) { return std::ranges::find(order, totals.columns[i].name); });
  Table view = with_columns(totals, kept);
  view.columns.front().name = "column";
  return view;
}

/// Metrics that were asked for by name must not be pushed off the screen by every column's nulls.
Table without_columns(const Table& table, const AuditOptions& options,
                      std::initializer_list<std::string_view> names) {
  const bool hides_nulls = !options.distinct.empty() || !options.sum.empty();
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const std::string& name = table.columns[i].name;
    if (std::ranges::contains(names, name)) continue;
    if (hides_nulls && (name.ends_with(".nulls") || name.ends_with(".null_rate"))) continue;
    kept.push_back(i);
  }
  return with_columns(table, kept);
}

std::string describe_written(const AuditOptions& options) {
  std::vector<std::string> paths = options.outputs;
  paths.insert(paths.end(), {options.findings, options.triage.suggest_rules});
  std::erase(paths, "");
  return paths.empty() ? ""
                       : '\n' + printable(fmt::format("Wrote {}", fmt::join(paths, ", "))) + '\n';
}

}  // namespace

std::string summarise_audit(const AuditResult& result, const AuditOptions& options,
                            const TerminalStyle& style) {
  std::string text =
      describe_counts(result.counts, style) + describe_unchecked(result.unchecked_columns);
  for (const std::string& note : result.input_notes) text += printable(note) + '\n';
  if (result.shard) return text;
  // The tables make room for findings, so that all fits one screen.
  const bool has_findings = !result.finding_groups.empty();
  if (result.totals.row_count > 0) {
    text += '\n' + draw_table(most_telling_first(result.totals, style), style,
                              has_findings ? 10 : most_columns_shown);
  }
  if (options.outputs.empty() && !options.by.empty()) {
    text +=
        '\n' + draw_table(without_columns(result.report, options, {"files_omitted"}), style, 40);
  } else if (options.outputs.empty()) {
    const Table files =
        without_columns(result.report, options,
                        {"partition", "error", "findings", "row_groups", "writer", "schema_id"});
    text += '\n' + draw_table(files, style, has_findings && files.row_count > 5 ? 3 : 10);
  }
  return text + '\n' + summarise_findings(result, options, style) + describe_written(options);
}

std::string list_paths(const std::vector<std::string>& paths, const TerminalStyle& style) {
  std::string text;
  for (const std::string& path : paths) {
    const bool is_exact = style.width == SIZE_MAX && path.find_first_of("\r\n") == path.npos;
    text += (is_exact ? path : printable(path)) + '\n';
  }
  return text;
}

}  // namespace finetooth
