// From the files' results to the report, the findings and the outputs. Whether the results come
// from a scan or from shares makes no difference here, which is why both give the same bytes.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/audit_triage.hpp"
#include "api/outputs.hpp"
#include "audit/data_set.hpp"
#include "audit/file_groups.hpp"

namespace finetooth {

/// Its methods are called in the order given, but for check_columns.
class AuditOutcome {
 public:
  /// Throws for all that is wrong with the options alone, so that a mistake costs no scan.
  AuditOutcome(const AuditOptions& options, Runtime& runtime);

  const std::vector<std::string>& output_paths() const { return output_paths_; }

  /// Has `check` look for each column that the options or the rules name.
  void check_columns(const CheckColumnNames& check) const;

  /// Gives the function that takes these files' results. `named` is as for DataSetBuilder.
  TakeScanned expect(std::span<const FileEntry> files, const std::vector<std::string>& named);

  /// Once each file has been taken.
  const DataSet& gather();

  /// Completes `result`, and writes the outputs. `table_notes` go on the page. `listed_from` is the
  /// working folder of the process that listed the files, with a slash at the end.
  void conclude(const std::vector<std::string>& table_notes, const std::string& listed_from,
                Storage& storage, AuditResult& result);

 private:
  const AuditOptions& options_;
  Runtime& runtime_;
  std::vector<std::string> column_names_;
  std::vector<std::string> output_paths_;
  Outputs outputs_;
  AuditTriage triage_;
  std::span<const FileEntry> files_;
  std::shared_ptr<FileGroups> groups_;
  std::optional<DataSetBuilder> builder_;
  std::shared_ptr<const DataSet> data_;
};

/// Adds the file to the counts of `result`, and to its gaps if it is unscanned.
void count_file(const FileResult& file, AuditResult& result);

}  // namespace finetooth
