#include "audit/group_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_map>

namespace finetooth {
namespace {

/// Rows are made on demand from the files' profiles, so a group costs little to keep.
class GroupRows {
 public:
  struct Group {
    FileGroups::Values values;
    std::vector<std::size_t> files;
    /// Rising indices into DataSet::columns, of those that were read in some file.
    std::vector<std::uint32_t> columns;
    /// The cells of headings().
    std::vector<Cell> cells;
  };

  GroupRows(std::shared_ptr<const Report> report, std::shared_ptr<const FileGroups> groups)
      : report_(std::move(report)), file_groups_(std::move(groups)) {
    std::map<FileGroups::Values, std::vector<std::size_t>> members;
    for (std::size_t index = 0; index < data().files.size(); ++index) {
      members[file_groups_->values_of(data().files[index].path)].push_back(index);
      note_positions(data().files[index]);
    }
    for (auto& [values, files] : members) describe(groups_.emplace_back(values, std::move(files)));
  }

  const DataSet& data() const { return *report_->data; }
  const std::vector<Group>& groups() const { return groups_; }

  std::vector<Column> headings() const {
    using enum ColumnType;
    std::vector<Column> columns;
    for (const std::string& key : file_groups_->keys()) columns.push_back({key, text});
    columns.insert(columns.end(), {{"files", integer},
                                   {"files_omitted", integer},
                                   {"findings", text},
                                   {"rows", integer},
                                   {"bytes", integer}});
    return columns;
  }

  /// Fills the cells of headings(), and returns those that follow, all missing.
  static std::span<Cell> fill_start(const Group& group, std::span<Cell> cells) {
    std::ranges::fill(cells, Cell());
    std::ranges::copy(group.cells, cells.begin());
    return cells.subspan(group.cells.size());
  }

  ColumnRollup::Total total(const Group& group, std::uint32_t column) const {
    ColumnRollup rollup;
    for (const std::size_t index : group.files) {
      const FileProfile& file = data().files[index].profile;
      if (file.columns.empty()) continue;
      const Positions& positions = positions_.at(file.schema.get());
      const auto found = std::ranges::lower_bound(positions, column, {}, &Position::first);
      if (found == positions.end() || found->first != column) continue;
      const ColumnProfile& profile = file.columns[found->second];
      rollup.add(profile, file.field_of(profile).type, {});
    }
    ColumnRollup::Total total = rollup.total();
    total.profile.distinct = std::min(
        total.profile.values, file_groups_->distinct(group.values, data().columns[column].name));
    return total;
  }

 private:
  /// An index into DataSet::columns, and that of its profile in the files of some schema.
  using Position = std::pair<std::uint32_t, std::uint32_t>;
  /// Sorted.
  using Positions = std::vector<Position>;

  void note_positions(const FileResult& file) {
    if (file.failure) return;
    const auto [entry, is_new] = positions_.try_emplace(file.profile.schema.get());
    if (!is_new) return;
    for (const ColumnProfile& column : file.profile.columns) {
      entry->second.emplace_back(data().schema_of(file).columns[column.field],
                                 entry->second.size());
    }
    std::ranges::sort(entry->second);
  }

  void describe(Group& group) const {
    std::int64_t omitted = 0, rows = 0, bytes = 0;
    std::set<std::string> kinds;
    std::set<const Schema*> schemas;
    for (const std::size_t index : group.files) {
      const FileResult& file = data().files[index];
      omitted += file.failure != nullptr;
      rows += file.profile.rows;
      bytes += file.bytes;
      for (const auto kind : std::views::split(report_->findings[index], ';')) {
        kinds.emplace(kind.begin(), kind.end());
      }
      if (file.failure || !schemas.insert(file.profile.schema.get()).second) continue;
      for (const ColumnProfile& column : file.profile.columns) {
        group.columns.push_back(data().schema_of(file).columns[column.field]);
      }
    }
    std::ranges::sort(group.columns);
    group.columns.erase(std::ranges::unique(group.columns).begin(), group.columns.end());

    for (std::size_t i = 0; i < group.values.size(); ++i) {
      const bool is_partition = file_groups_->keys()[i] == "partition";
      group.cells.push_back(is_partition      ? data().files[group.files.front()].partition
                            : group.values[i] ? *group.values[i]
                                              : Cell());
    }
    group.cells.insert(group.cells.end(), {std::int64_t{std::ssize(group.files)}, omitted,
                                           fmt::to_string(fmt::join(kinds, ";")), rows, bytes});
  }

  std::shared_ptr<const Report> report_;
  std::shared_ptr<const FileGroups> file_groups_;
  std::vector<Group> groups_;
  std::unordered_map<const Schema*, Positions> positions_;
};

Table wide_form(const std::shared_ptr<const GroupRows>& rows, const MetricChoice& choice) {
  std::vector<Column> columns = rows->headings();
  std::vector<std::vector<std::pair<Metric, std::size_t>>> cells_of;
  for (const DataSetColumn& column : rows->data().columns) {
    cells_of.emplace_back();
    for (const Metric metric : all_metrics) {
      if (!choice.shows(metric, column)) continue;
      cells_of.back().emplace_back(metric, columns.size());
      columns.push_back({fmt::format("{}.{}{}", column.name, name_of(metric),
                                     metric == Metric::distinct ? "_approx" : ""),
                         column_type_of(metric)});
    }
  }
  return {std::move(columns), rows->groups().size(),
          [rows, cells_of = std::move(cells_of)](std::size_t index, std::span<Cell> cells) {
            const GroupRows::Group& group = rows->groups()[index];
            GroupRows::fill_start(group, cells);
            for (const std::uint32_t column : group.columns) {
              const auto [profile, type] = rows->total(group, column);
              for (const auto& [metric, cell] : cells_of[column]) {
                cells[cell] = metric_of(metric, profile, type);
              }
            }
          }};
}

Table long_form(const std::shared_ptr<const GroupRows>& rows, const MetricsAcross& metrics) {
  std::vector<Column> columns = rows->headings();
  metrics.add_headings(columns, "distinct_approx");
  std::vector<std::pair<const GroupRows::Group*, std::size_t>> lines;
  for (const GroupRows::Group& group : rows->groups()) {
    for (std::size_t i = 0; i == 0 || i < group.columns.size(); ++i) lines.emplace_back(&group, i);
  }
  const std::size_t count = lines.size();
  return {std::move(columns), count,
          [rows, metrics, lines = std::move(lines)](std::size_t index, std::span<Cell> cells) {
            const auto [group, at] = lines[index];
            cells = GroupRows::fill_start(*group, cells);
            if (group->columns.empty()) return;
            const auto [profile, type] = rows->total(*group, group->columns[at]);
            metrics.fill(rows->data().columns[group->columns[at]], profile, type, cells);
          }};
}

}  // namespace

Table group_table(const std::shared_ptr<const Report>& report,
                  const std::shared_ptr<const FileGroups>& groups, bool is_long) {
  const auto rows = std::make_shared<const GroupRows>(report, groups);
  return is_long ? long_form(rows, MetricsAcross(report->metrics))
                 : wide_form(rows, report->metrics);
}

}  // namespace finetooth
