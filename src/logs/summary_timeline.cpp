#include "logs/summary_timeline.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "dataset/stages.hpp"
#include "logs/summary_scan.hpp"
#include "logs/time_steps.hpp"

namespace finetooth {
namespace {

constexpr std::int64_t most_buckets = 72;
constexpr std::size_t most_bursts = 5;

template <class Take>
void for_each_tick(Engine& engine, const Plan& ticks, const Take& take) {
  engine.for_each(ticks, [&](std::string_view key, std::string_view tally) {
    key.remove_prefix(1);
    const auto time = take_raw<Time>(key);
    take(time, take_raw<std::uint64_t>(key), sum_value(tally));
  });
}

/// Lines by time, as finely as a bounded map allows.
class Density {
 public:
  void add(Time time, std::uint64_t lines) {
    has_fractions |= time % one_second != 0;
    total_ += lines;
    lines_[round_down(time, step_)] += lines;
    while (lines_.size() > 20'000) {
      step_ *= 2;
      for (const auto& [start, count] : std::exchange(lines_, {}))
        lines_[round_down(start, step_)] += count;
    }
  }

  /// The first and last time, but for stragglers. A Lustre dump often starts with a few lines from
  /// an idle processor's buffer, hours older than the rest.
  std::pair<Time, Time> bulk() const {
    const Time low = time_after(total_ / 200);
    const Time high = time_after(total_ - 1 - total_ / 200);
    const Time margin = std::max((high - low) / 2, 10 * one_second);
    return {lines_.lower_bound(low - margin)->first,
            std::prev(lines_.upper_bound(high + margin))->first + step_ - lustre_tick};
  }

  bool empty() const { return total_ == 0; }
  bool has_fractions = false;

 private:
  Time time_after(std::uint64_t lines) const {
    auto at = lines_.begin();
    for (; at->second <= lines; ++at) lines -= at->second;
    return at->first;
  }

  std::map<Time, std::uint64_t> lines_;
  Time step_ = lustre_tick;
  std::uint64_t total_ = 0;
};

std::vector<LogSummary::Burst> find_bursts(const LogTimeline& timeline) {
  const std::vector<std::uint64_t> totals = bucket_totals(timeline);
  std::vector<std::uint64_t> busy = totals;
  std::erase(busy, 0);
  if (busy.size() < 6) return {};
  // Below the median, so that a storm which fills half of the log still stands out.
  std::ranges::sort(busy);
  const auto usual = static_cast<double>(busy[busy.size() / 3]);
  const double threshold = std::max(2.5 * usual, usual + 6 * std::sqrt(usual) + 20);

  std::vector<LogSummary::Burst> bursts;
  for (std::size_t first = 0, end = 0; first < totals.size(); first = end + 1) {
    LogSummary::Burst burst;
    for (end = first; end < totals.size() && totals[end] >= threshold; ++end)
      burst.lines += totals[end];
    if (end == first) continue;
    burst.start = timeline.time_of(first);
    burst.end = timeline.time_of(end);
    burst.times_usual = burst.lines / (usual * (end - first));
    for (const auto& series : std::span(timeline.series).first(timeline.series.size() - 1)) {
      std::uint64_t lines = 0;
      for (std::size_t bucket = first; bucket < end; ++bucket) lines += series.at(bucket);
      if (lines > burst.main_template.lines) burst.main_template = {series.label, lines};
    }
    bursts.push_back(std::move(burst));
  }
  std::ranges::stable_sort(bursts, std::greater(), &LogSummary::Burst::lines);
  bursts.resize(std::min(bursts.size(), most_bursts));
  std::ranges::sort(bursts, {}, &LogSummary::Burst::start);
  return bursts;
}

}  // namespace

LogTimeline summary_timeline(Engine& engine, const Plan& ticks,
                             const std::function<std::size_t(std::uint64_t shape)>& series_of,
                             LogSummary& summary) {
  Density density;
  for_each_tick(engine, ticks,
                [&](Time time, std::uint64_t, std::uint64_t lines) { density.add(time, lines); });
  if (density.empty()) return {};

  auto [earliest, latest] = density.bulk();
  const Time tick = density.has_fractions ? lustre_tick : one_second;
  earliest = std::max(earliest, round_down(*summary.first, tick));
  latest = std::min(latest, *summary.last);
  LogTimeline timeline =
      empty_timeline(earliest, latest, std::max(tick, step_for(earliest, latest, most_buckets)));
  for (const LogSummary::Template& top : summary.top_templates)
    timeline.series.push_back({top.text});
  timeline.series.push_back({"other"});
  for_each_tick(engine, ticks, [&](Time time, std::uint64_t shape, std::uint64_t lines) {
    if (time < timeline.start || timeline.bucket_of(time) >= timeline.buckets) {
      summary.lines_off_timeline += lines;
      return;
    }
    LogTimeline::Series& series = timeline.series[series_of(shape)];
    series.counts[timeline.bucket_of(time)] += lines;
    series.total += lines;
  });
  summary.bursts = find_bursts(timeline);
  return timeline;
}

}  // namespace finetooth
