#include "html/audit_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "audit/partition.hpp"
#include "base/printable.hpp"
#include "html/audit_schemas.hpp"
#include "html/audit_script_data.hpp"
#include "html/page.hpp"
#include "table/terminal_table.hpp"
#include "triage/wording.hpp"

namespace finetooth {
namespace {

using nlohmann::json;

constexpr std::size_t most_groups = 200;
constexpr std::size_t most_lines = 8;

json some_lines(const std::vector<std::string>& lines) {
  json shown = json::array();
  for (const std::string& line : lines) {
    if (shown.size() == most_lines) {
      shown.push_back(fmt::format("… and {} more", with_commas(lines.size() - most_lines)));
      break;
    }
    shown.push_back(printable(line));
  }
  return shown;
}

json tiles_of(const AuditPage& page, const Slicing& slicing) {
  std::set<std::size_t> with_errors, with_warnings;
  for (const Finding& finding : page.verdict.findings) {
    if (!finding.file || finding.excused) continue;
    (finding.severity == Severity::error ? with_errors : with_warnings).insert(*finding.file);
  }
  json tiles = json::array();
  const auto add = [&](const std::string& figure, const char* label, const char* tone = "") {
    tiles.push_back({{"figure", figure}, {"label", label}, {"tone", tone}});
  };
  add(with_commas(with_errors.size()), "Files with errors", with_errors.empty() ? "ok" : "error");
  add(with_commas(with_warnings.size()), "Files with warnings",
      with_warnings.empty() ? "ok" : "warning");
  if (page.counts.unscanned > 0) add(with_commas(page.counts.unscanned), "Not scanned", "warning");
  add(with_commas(page.counts.files), "Files");
  if (!slicing.is_by_file) {
    std::set<std::string_view> partitions;
    for (const FileResult& file : page.data().files) partitions.insert(file.partition);
    add(with_commas(partitions.size()), "Partitions");
  }
  add(with_commas(page.counts.rows), "Rows");
  add(byte_size(page.counts.bytes), "Size");
  return tiles;
}

std::vector<std::string> notes_of(const AuditPage& page) {
  std::vector<std::string> notes = page.notes, skipped, unchecked;
  notes.insert(notes.end(), page.verdict.notes.begin(), page.verdict.notes.end());
  for (const DataSetColumn& column : page.data().columns) {
    if (!column.is_read) unchecked.push_back(column.name);
  }
  if (!unchecked.empty()) notes.insert(notes.begin(), "Not checked: " + some_of(unchecked, 20));
  for (const auto& [reason, count] : page.counts.skipped) {
    skipped.push_back(fmt::format("{} ({})", with_commas(count), reason));
  }
  if (!skipped.empty()) notes.push_back(fmt::format("Skipped: {}", fmt::join(skipped, ", ")));
  return notes;
}

json findings_of(const AuditPage& page) {
  json shown = json::array();
  for (const FindingGroup& group : page.verdict.groups) {
    if (shown.size() == most_groups) break;
    std::set<std::size_t> files;
    for (const std::size_t index : group.findings) {
      if (const auto file = page.verdict.findings[index].file) files.insert(*file);
    }
    // The title has the folder.
    std::string headline = group.headline;
    const std::string path = files.empty() ? "" : page.data().files[*files.begin()].path;
    if (!path.empty() && headline.ends_with(path)) {
      headline.erase(headline.size() - path.size(), page.folder().size());
    }
    shown.push_back({{"kind", name_of(group.kind)},
                     {"level", group.excused ? "excused" : name_of(group.severity)},
                     {"headline", printable(headline)},
                     {"message", printable(group.message)},
                     {"quote", page.show_values ? printable(group.quote) : ""},
                     {"files", files.empty() ? "" : counted(files.size(), "file")},
                     {"has_column", !group.columns.empty()}});
  }
  return shown;
}

std::string total_text(Metric metric, const Cell& cell) {
  const auto* real = std::get_if<double>(&cell);
  return real != nullptr && metric == Metric::null_rate ? percent(*real) : readable_text(cell);
}

json totals_of(const AuditPage& page) {
  using enum Metric;
  json rows = json::array();
  const std::vector<DataSetColumn>& columns = page.data().columns;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ColumnRollup* rollup = page.data().totals.find(columns[index].name);
    if (rollup == nullptr) continue;
    const auto [profile, type] = rollup->total();
    const bool withholds = !page.show_values && std::holds_alternative<std::string>(profile.min);
    json cells = json::array();
    for (const Metric metric : {null_rate, distinct, min, max, mean, sum}) {
      const bool is_shown = page.report->metrics.shows(metric, columns[index]);
      const bool is_hidden = is_shown && withholds && (metric == min || metric == max);
      const Cell cell = is_shown && !is_hidden ? metric_of(metric, profile, type) : Cell();
      cells.push_back({{"text", total_text(metric, cell)}, {"is_hidden", is_hidden}});
    }
    rows.push_back({{"index", index},
                    {"name", printable(columns[index].name)},
                    {"type", printable(type.name)},
                    {"cells", std::move(cells)}});
  }
  return rows;
}

}  // namespace

std::string AuditPage::folder() const {
  const std::vector<FileResult>& files = data().files;
  return files.empty() ? "" : common_folder(files.front().path, files.back().path);
}

std::string render_audit_page(const AuditPage& page) {
  const std::string folder = page.folder();
  const Slicing slicing = slice_data_set(page.data(), page.verdict.findings, folder.size());
  const std::uint64_t omitted = page.counts.unreadable + page.counts.unscanned;
  const std::size_t groups = page.verdict.groups.size();
  json values = {
      {"title", folder.empty() ? "Parquet audit" : printable(folder)},
      {"subtitle",
       fmt::format("Parquet audit of {}, read page by page.{}", counted(page.counts.files, "file"),
                   omitted > 0 ? fmt::format(" Totals omit {} that could not be read.",
                                             counted(omitted, "file"))
                               : "")},
      {"tiles", tiles_of(page, slicing)},
      {"gaps", some_lines(page.gaps)},
      {"notes", some_lines(notes_of(page))},
      {"findings", findings_of(page)},
      {"has_excused", std::ranges::any_of(page.verdict.groups, &FindingGroup::excused)},
      {"more_findings", groups - std::min(groups, most_groups)},
      {"unit", slicing.is_by_file ? "file" : "partition"},
      {"run", slicing.slices.empty() ? 1 : slicing.slices.front().parts},
      {"totals", totals_of(page)},
      {"show_values", page.show_values},
      {"schemas", schema_variants(page.data(), folder.size())},
  };
  values["script_data"] = script_data_of(page, slicing);
  return render_page("audit.html", values);
}

}  // namespace finetooth
