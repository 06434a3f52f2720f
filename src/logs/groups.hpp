// Lines counted by the values of their fields and by their time, for `count` and `timeline`.
#pragma once

#include "logs/job.hpp"
#include "logs/value.hpp"

namespace finetooth {

inline constexpr std::int64_t buckets_on_a_screen = 40;

/// Unless they go by time, this key has the lines of all groups, so that only the top ones need
/// sorting. It ranks first, as none has more lines or a smaller key.
inline constexpr std::string_view all_groups;

struct Grouping {
  std::vector<std::string> by;
  /// Keys then start with the line's time, rounded down.
  bool by_time = false;
  /// 0: the driver will choose, and needs times only as fine as its choice could be.
  Time step = 0;

  void serialize(auto& archive) { archive(by, by_time, step); }
};

/// A key is a group's values, as append_value writes them, and its value is a sum.
Plan counted_groups(LogJob& job, Grouping settings);

/// Those of --by, without repeats.
std::vector<std::string> group_fields(const LogOptions& options);
/// A field that has the name of one of the verb's own columns gets a prefix.
void add_group_columns(const std::vector<std::string>& by, std::vector<Column>& columns);

}  // namespace finetooth
