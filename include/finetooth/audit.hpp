// Audits a Parquet data set: every page of every file, one row for each file.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "finetooth/findings.hpp"
#include "finetooth/options.hpp"
#include "finetooth/result_writer.hpp"
#include "finetooth/table.hpp"

namespace finetooth {

enum class FailOn { warning, error, never };

/// One of `count` jobs that divide an audit's files among them.
struct Shard {
  /// From 0.
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  static constexpr std::uint32_t most = 1'000'000;
  /// From "I/N".
  static Shard parse(std::string_view text);
};

struct AuditOptions {
  InputOptions inputs;
  RunOptions run;

  /// Take every file of a Delta table's folder, not only the live ones.
  bool all_files = false;
  /// A file that keeps each file's result, so that later audits read only what is new or changed.
  std::string cache;
  /// Scan only this share of the files into `cache`, for merge() to report on.
  std::optional<Shard> shard;

  /// Read only these columns. A struct, list or map stands for all that it holds.
  std::vector<std::string> columns;
  /// If either is given, report only these metrics beside each column's nulls.
  std::vector<std::string> distinct;
  std::vector<std::string> sum;
  /// One row for each file and column.
  bool long_form = false;
  /// One row for each group of files, by these Hive keys; "partition" stands for all of them.
  std::vector<std::string> by;

  /// Files to write the report to, in the format of their ending.
  std::vector<std::string> outputs;
  /// Let the HTML page show string and binary values of the data.
  bool show_values = false;
  /// A file to write the findings to.
  std::string findings;
  TriageOptions triage;
  FailOn fail_on = FailOn::error;
  /// Only list the files: the result has counts, but no rows.
  bool dry_run = false;
};

struct AuditCounts {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  std::uint64_t unreadable = 0;
  std::uint64_t unscanned = 0;
  /// Of the files that are neither.
  std::uint64_t rows = 0;
  /// Of these, the rows that Delta tables' deletion vectors hide from queries.
  std::uint64_t deleted_rows = 0;
  /// Files whose result came from AuditOptions::cache.
  std::uint64_t cached = 0;
  /// Names that got no row, by reason.
  std::map<std::string, std::uint64_t> skipped;
};

struct AuditResult {
  /// One row for each file, sorted by path.
  Table report;
  /// One row for each column, over all files that could be read.
  Table totals;
  Table findings;
  /// The findings by cause, worst first.
  std::vector<FindingGroup> finding_groups;
  /// Changes that are no fault, such as a column that was added.
  std::vector<std::string> notes;
  /// Draws the audit as a self-contained HTML page. Not set in a dry run.
  std::function<std::string()> page;
  AuditCounts counts;
  /// How the files were chosen and read, such as from which version of a Delta table.
  std::vector<std::string> input_notes;
  /// Columns that AuditOptions::columns left out.
  std::vector<std::string> unchecked_columns;
  /// What could not be listed or scanned, one line each. With any, the audit is incomplete.
  std::vector<std::string> gaps;
  /// Trouble that leaves the result whole, such as a cache that could not be written.
  std::vector<std::string> warnings;
  /// Whether some finding that is not excused is as severe as AuditOptions::fail_on.
  bool failed = false;
  /// The files with such a finding; for FailOn::never, with an error.
  std::vector<std::string> bad_files;
  ResultWriter write;
  /// Set if only a share was scanned. The result then has counts, notes and gaps, but no rows.
  std::optional<Shard> shard;
};

/// A bad file is a row, not an exception. Throws Error if the audit cannot start or be written.
AuditResult audit(const AuditOptions& options);

/// The result of a single audit, from the caches of all its shards, which `options.inputs` names.
/// Throws Error for shares that are missing, unfinished, or from another listing or other options.
AuditResult merge(const AuditOptions& options);

}  // namespace finetooth
