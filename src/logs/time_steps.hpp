// The round lengths of time that a timeline's buckets can have.
#pragma once

#include "finetooth/logs.hpp"
#include "logs/value.hpp"

namespace finetooth {

inline constexpr Time one_minute = 60 * one_second;
inline constexpr Time one_hour = 60 * one_minute;
inline constexpr Time one_day = 24 * one_hour;

/// The shortest that covers these times in at most so many buckets.
Time step_for(Time earliest, Time latest, std::int64_t most_buckets);

/// A step that divides whatever step_for gives for this span or a longer one. A thread can round
/// its times to it without knowing what the others have seen.
Time step_dividing_any_for(Time span, std::int64_t most_buckets);

/// With buckets from the one time to the other, and no series.
LogTimeline empty_timeline(Time earliest, Time latest, Time step);

/// The lines of all series in each bucket.
std::vector<std::uint64_t> bucket_totals(const LogTimeline& timeline);

}  // namespace finetooth
