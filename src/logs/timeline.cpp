// `timeline`: the matching lines in each bucket of time.
#include <map>

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "dataset/stages.hpp"
#include "finetooth/codec.hpp"
#include "logs/groups.hpp"
#include "logs/time_parser.hpp"
#include "logs/time_steps.hpp"
#include "logs/verbs.hpp"
#include "table/cell_text.hpp"

namespace finetooth {
namespace {

constexpr std::uint64_t most_timeline_rows = 10'000'000;

/// The table's rows are every bucket for every group, but only those with lines take memory.
Table timeline_table(const std::shared_ptr<const LogTimeline>& timeline,
                     std::vector<std::string> group_keys, const std::vector<std::string>& by) {
  std::vector<Column> columns = {{"time", ColumnType::timestamp}};
  add_group_columns(by, columns);
  columns.push_back({"count", ColumnType::integer});
  const std::size_t rows = timeline->buckets * group_keys.size();
  return {std::move(columns), rows,
          [timeline, keys = std::move(group_keys)](std::size_t row, std::span<Cell> cells) {
            const std::size_t bucket = row / keys.size();
            cells.front() = to_timestamp(timeline->time_of(bucket));
            std::string_view key = keys[row % keys.size()];
            for (Cell& cell : cells.subspan(1, cells.size() - 2)) take_cell(key, cell);
            cells.back() =
                static_cast<std::int64_t>(timeline->series[row % keys.size()].at(bucket));
          }};
}

std::string label_of(std::string_view group_key) {
  std::string label;
  for (Cell cell; !group_key.empty();) {
    take_cell(group_key, cell);
    label += (label.empty() ? "" : ", ") + (is_missing(cell) ? "(none)" : text_of(cell));
  }
  return label;
}

}  // namespace

void count_over_time(LogJob& job, LogResult& result) {
  const std::vector<std::string> by = group_fields(job.options());
  const std::string& every = job.options().every;
  Time step = every.empty() ? 0 : duration_typed_for("--every", every);
  const Plan counts = job.engine().cache(counted_groups(job, {by, true, step}));

  const auto for_each_count = [&](const auto& take) {
    result.lines_without_time = 0;
    job.engine().for_each(counts, [&](std::string_view key, std::string_view value) {
      if (key.front() == static_cast<char>(Value::Kind::missing)) {
        result.lines_without_time += sum_value(value);
        return;
      }
      key.remove_prefix(1);
      const Time time = Codec<Time>::read(key);
      take(time, key, sum_value(value));
    });
  };
  Time earliest = INT64_MAX;
  Time latest = INT64_MIN;
  std::map<std::string, std::uint64_t, std::less<>> totals;
  for_each_count([&](Time time, std::string_view group, std::uint64_t count) {
    earliest = std::min(earliest, time);
    latest = std::max(latest, time);
    totals[std::string(group)] += count;
  });

  auto timeline = std::make_shared<LogTimeline>();
  if (!totals.empty()) {
    *timeline = empty_timeline(earliest, latest,
                               step != 0 ? step : step_for(earliest, latest, buckets_on_a_screen));
  }
  if (static_cast<double>(timeline->buckets) * totals.size() > most_timeline_rows) {
    fail(ErrorKind::usage,
         "{} for each of {} would be more than {} rows: raise --every, or narrow it with --since, "
         "--until or --where",
         counted(timeline->buckets, "bucket"), counted(totals.size(), "group"),
         with_commas(most_timeline_rows));
  }
  std::vector<std::string> groups;
  groups.reserve(totals.size());
  for (const auto& [group, total] : totals) groups.push_back(group);
  std::ranges::stable_sort(groups, std::greater(),
                           [&](const auto& group) { return totals[group]; });
  std::map<std::string_view, std::size_t> series_of;
  result.matched = result.lines_without_time;
  for (const std::string& group : groups) {
    series_of[group] = timeline->series.size();
    timeline->series.push_back({label_of(group), totals[group]});
    *result.matched += totals[group];
  }
  for_each_count([&](Time time, std::string_view group, std::uint64_t count) {
    timeline->series[series_of.at(group)].counts[timeline->bucket_of(time)] += count;
  });
  result.table = timeline_table(timeline, std::move(groups), by);
  result.timeline = std::move(timeline);
}

}  // namespace finetooth
