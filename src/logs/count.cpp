// `count` and `timeline`: lines by the values of their fields, and by their time.
#include <map>
#include <set>

#include "base/printable.hpp"
#include "dataset/stages.hpp"
#include "finetooth/codec.hpp"
#include "logs/log_stage.hpp"
#include "logs/record_table.hpp"
#include "logs/time_steps.hpp"
#include "logs/verbs.hpp"
#include "table/cell_text.hpp"

namespace finetooth {
namespace {

constexpr std::int64_t buckets_on_a_screen = 40;
constexpr std::uint64_t most_timeline_rows = 10'000'000;

/// Under this key `count` also gets the lines of all groups, so that it need sort only the top
/// ones. It ranks first, as none has more lines or a smaller key.
constexpr std::string_view all_groups = "";

/// Emits each line's group as a key, for a sum to count.
class Grouper final : public LineOperator {
 public:
  static constexpr const char* kind = "logs.group";
  struct Settings {
    std::vector<std::string> by;
    /// Keys then start with the line's time, rounded down.
    bool by_time = false;
    /// 0: the driver will choose, and needs times only as fine as its choice could be.
    Time step = 0;

    void serialize(auto& archive) { archive(by, by_time, step); }
  };

  Grouper(const Query& query, const Settings& settings, Operator& next)
      : LineOperator(query, next), settings_(settings), next_(next) {
    for (const std::string& name : settings.by) fields_.push_back(lines().bind(name));
  }

 private:
  void scan() override {
    keys_.clear();
    ends_.clear();
    while (lines().next()) {
      if (settings_.by_time) append_value(bucket(), keys_);
      for (const std::size_t field : fields_) {
        const Value value = lines().field(field);
        // Versions 1.1 and 1.10 must stay apart.
        if (value.kind == Value::Kind::real && !value.text.empty()) {
          append_value(Value::of_text(value.text), keys_);
        } else {
          append_value(value, keys_);
        }
      }
      ends_.push_back(keys_.size());
    }
    if (!settings_.by_time && !ends_.empty()) out().emit(all_groups, raw_bytes(ends_.size()));
    keys_.append(read_slack, '\0');
    views_.clear();
    std::size_t start = 0;
    for (const std::size_t end : ends_) {
      views_.emplace_back(keys_.data() + start, end - start);
      start = end;
    }
    next_.push({views_});
  }

  Value bucket() {
    const std::optional<Time> time = lines().time();
    if (!time) return {};
    if (settings_.step == 0 && (*time < earliest_ || *time > latest_)) {
      earliest_ = std::min(earliest_, *time);
      latest_ = std::max(latest_, *time);
      safe_step_ = step_dividing_any_for(latest_ - earliest_, buckets_on_a_screen);
    }
    return Value::of_time(round_down(*time, settings_.step == 0 ? safe_step_ : settings_.step));
  }

  const Settings& settings_;
  Operator& next_;
  std::vector<std::size_t> fields_;
  std::string keys_;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> views_;
  Time earliest_ = INT64_MAX;
  Time latest_ = INT64_MIN;
  Time safe_step_ = 1;
};

Plan counted_groups(LogJob& job, Grouper::Settings settings) {
  const Plan text = job.text({.fields = settings.by, .needs_records = settings.by_time});
  const std::size_t partitions =
      settings.by.empty() && !settings.by_time ? 1 : Plan::usual_partitions;
  return text.then(log_stage<Grouper>(job.query(), std::move(settings)))
      .reduce_by_key(sum_combiner(), Plan::Order::any, partitions);
}

/// Without repeats.
std::vector<std::string> group_fields(const LogOptions& options) {
  std::vector<std::string> names;
  for (const std::string& name : options.by) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

/// A field that has the name of one of the verb's own columns gets a prefix.
void add_group_columns(const std::vector<std::string>& by, std::vector<Column>& columns) {
  for (const std::string& name : by) {
    const bool taken = name == "count" || name == "percent" ||
                       std::ranges::count(columns, name, &Column::name) > 0;
    columns.push_back({taken ? "record." + name : name});
  }
}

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

void register_count(Registry& registry) { LogStage<Grouper>::add_to(registry); }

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
