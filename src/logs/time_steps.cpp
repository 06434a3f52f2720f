#include "logs/time_steps.hpp"

#include <array>

namespace finetooth {
namespace {

/// Each divides all that follow.
constexpr auto units = std::to_array<Time>(
    {1, 10, 100, 1000, 10'000, 100'000, one_second, one_minute, one_hour, one_day});

std::vector<Time> multiples_of(Time unit) {
  if (unit < one_second) return {1, 2, 5};
  if (unit < one_hour) return {1, 2, 5, 10, 15, 30};
  if (unit < one_day) return {1, 2, 3, 6, 12};
  return {1, 2, 7, 14, 30, 90, 365, 3650, 36500, 365000};
}

}  // namespace

Time step_for(Time earliest, Time latest, std::int64_t most_buckets) {
  Time step = 1;
  for (const Time unit : units) {
    for (const Time multiple : multiples_of(unit)) {
      step = unit * multiple;
      if ((latest - round_down(earliest, step)) / step < most_buckets) return step;
    }
  }
  return step;
}

Time step_dividing_any_for(Time span, std::int64_t most_buckets) {
  Time step = 1;
  for (const Time unit : units) {
    if (span >= (most_buckets + 2) * unit) step = unit;
  }
  return step;
}

LogTimeline empty_timeline(Time earliest, Time latest, Time step) {
  const Time start = round_down(earliest, step);
  return {.start = start,
          .step = step,
          .buckets = static_cast<std::size_t>((latest - start) / step + 1)};
}

std::vector<std::uint64_t> bucket_totals(const LogTimeline& timeline) {
  std::vector<std::uint64_t> totals(timeline.buckets);
  for (const LogTimeline::Series& series : timeline.series) {
    for (const auto& [bucket, lines] : series.counts) totals[bucket] += lines;
  }
  return totals;
}

}  // namespace finetooth
