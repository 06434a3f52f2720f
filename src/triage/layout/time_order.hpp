#pragma once

#include <span>
#include <vector>

#include "triage/layout/layout.hpp"

namespace finetooth {

struct TimeOrder {
  /// Some column shows that the files follow each other.
  bool is_known = false;
  /// If that is not in the order of their places: when each ends. Unknown is -infinity.
  std::vector<double> times;
};

/// For files with no dates in their paths.
TimeOrder time_order_of(const DataSet& data, std::span<const Place> places);

}  // namespace finetooth
