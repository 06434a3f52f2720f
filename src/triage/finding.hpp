#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audit/data_set.hpp"
#include "finetooth/findings.hpp"
#include "finetooth/table.hpp"

namespace finetooth {

struct Finding {
  FindingKind kind = FindingKind::unreadable;
  Severity severity = Severity::error;
  /// Index into DataSet::files. A missing partition has none.
  std::optional<std::size_t> file;
  /// Empty if it concerns the whole file.
  std::string column;
  /// Tells apart the causes of one kind, for grouping.
  std::string cause;
  std::string observed;
  std::string expected;
  /// What was seen, what comparable files have, and the likely cause.
  std::string message;
  /// A sentence to follow the message. No other member holds a string value of the data.
  std::string quote;
  std::string related_file;
  /// Only if there is no file: the partition that is missing, and a path that it would have held.
  std::string partition;
  std::string absent_path;
  /// Of findings with one cause, the greatest speaks for all.
  double strength = 0;
  /// In the baseline or out of focus.
  bool excused = false;

  const std::string& partition_in(const DataSet& data) const {
    return file ? data.files[*file].partition : partition;
  }
};

std::optional<FindingKind> finding_kind_named(std::string_view name);
std::vector<std::string> finding_kind_names();

/// Rows are made on demand, so the findings stand in memory once.
Table findings_table(const std::shared_ptr<const DataSet>& data,
                     const std::shared_ptr<const std::vector<Finding>>& findings);

/// For each file, the kinds found in it, joined by semicolons.
std::vector<std::string> kinds_by_file(const DataSet& data, std::span<const Finding> findings);

}  // namespace finetooth
