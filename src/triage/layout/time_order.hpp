#pragma once

#include <span>

#include "triage/layout/layout.hpp"

namespace finetooth {

enum class TimeOrder { unknown, as_placed, other };

/// For files with no dates in their paths. If some column shows that they follow each other, sets
/// the times of each place that has some.
TimeOrder read_times(const DataSet& data, std::span<Place> places);

}  // namespace finetooth
