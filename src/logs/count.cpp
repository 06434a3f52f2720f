// `count`: the matching lines, in all or by the values of their fields.
#include <set>

#include "dataset/stages.hpp"
#include "logs/groups.hpp"
#include "logs/record_table.hpp"
#include "logs/verbs.hpp"

namespace finetooth {
namespace {

std::string key_of_file(const FileEntry& file) {
  std::string key;
  append_value(Value::of_text(file.path), key);
  return key;
}

void count_by(LogJob& job, const std::vector<std::string>& by, LogResult& result) {
  std::set<std::string, std::less<>> unseen_files;
  if (by == std::vector<std::string>{"file"}) {
    for (const FileEntry& file : job.listing().files) unseen_files.insert(key_of_file(file));
  }
  RecordTableBuilder rows(job.engine().store());
  std::uint64_t room = or_no_limit(job.options().top.value_or(0));
  const auto add_row = [&](std::string_view ranked_key) {
    if (room > 0) rows.add(ranked_key);
    room -= room > 0 ? 1 : 0;
  };
  std::uint64_t matched = 0;
  job.engine().for_each(
      counted_groups(job, {by}).then(rank_stage()).sort_by_key(false, Plan::Order::any),
      [&](std::string_view key, std::string_view) {
        const auto [count, group] = from_rank_key(key);
        if (group == all_groups) {
          matched = count;
          return;
        }
        if (const auto file = unseen_files.find(group); file != unseen_files.end()) {
          unseen_files.erase(file);
        }
        add_row(key);
      },
      room == no_limit ? no_limit : room + 1);
  for (const std::string& file : unseen_files) {
    std::string key;
    append_sortable(~std::uint64_t{0}, key);
    add_row(key + file);
  }

  std::vector<Column> columns;
  add_group_columns(by, columns);
  columns.insert(columns.end(), {{"count", ColumnType::integer}, {"percent", ColumnType::real}});
  result.matched = matched;
  result.table = std::move(rows).finish(
      std::move(columns), [matched](std::string_view key, std::string_view, std::span<Cell> cells) {
        auto [count, group] = from_rank_key(key);
        for (Cell& cell : cells.first(cells.size() - 2)) take_cell(group, cell);
        cells[cells.size() - 2] = static_cast<std::int64_t>(count);
        cells.back() = percent_of(count, matched);
      });
}

}  // namespace

void count_lines(LogJob& job, LogResult& result) {
  if (const std::vector<std::string> by = group_fields(job.options()); !by.empty()) {
    count_by(job, by, result);
    return;
  }
  const Plan text = job.text({});
  const std::uint64_t matched = job.engine().count(
      job.query().has_filters() ? text.then(matching_lines_stage(job.query())) : text);
  const std::uint64_t lines = job.lines_read();
  result.matched = matched;
  result.table =
      Table::from_rows({{"lines", ColumnType::integer},
                        {"matched", ColumnType::integer},
                        {"percent", ColumnType::real}},
                       {{static_cast<std::int64_t>(lines), static_cast<std::int64_t>(matched),
                         percent_of(matched, lines)}});
}

}  // namespace finetooth
