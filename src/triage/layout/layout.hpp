// Which files are comparable: those of one table, under the same keys, and near in time.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "audit/data_set.hpp"
#include "triage/layout/path_date.hpp"

namespace finetooth {

struct Place {
  /// Index into DataSet::files.
  std::uint32_t file = 0;
  /// Equal for files whose partitions differ only in their dates.
  std::uint32_t stream = 0;
  /// Divides a stream by what recurs in the names of its files, such as eu.parquet and us.parquet.
  std::uint32_t series = 0;
  /// The rank of its period. With no dates, of its times if files follow each other, or of its
  /// path.
  std::uint32_t moment = 0;
  /// Its time is unknown, though that of the others is known. It has the last moment.
  bool is_timeless = false;
  /// Empty if the path has no date.
  Period period;
  /// Of its rows, in seconds. Only where times, not dates, tell the order.
  double first_time = -INFINITY;
  double last_time = -INFINITY;
};

struct Layout {
  /// By series, then moment, then path.
  std::vector<Place> places;
  Grain grain = Grain::none;
  bool dates_are_in_names = false;
  /// Moments are in order of time, or likely to be, as with numbered files.
  bool is_ordered = false;
  /// Dates or times vouch for that order.
  bool knows_time = true;
  std::uint32_t moments = 0;
  std::uint32_t series = 0;
  /// Of the folder that holds all the files.
  std::size_t common_size = 0;

  /// "date=2025-03-14", or the path where the partition does not tell the time.
  const std::string& moment_name(const FileResult& file) const {
    return grain == Grain::none || dates_are_in_names || file.partition.empty() ? file.path
                                                                                : file.partition;
  }
};

/// `files` are rising indices into DataSet::files.
Layout lay_out(const DataSet& data, std::span<const std::uint32_t> files);

/// The date of a file that has a period.
PathDate date_of(const DataSet& data, const Layout& layout, const Place& place);

}  // namespace finetooth
