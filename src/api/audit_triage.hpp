#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audit/column_names.hpp"
#include "finetooth/audit.hpp"
#include "table/output_file.hpp"
#include "triage/gate/gate.hpp"
#include "triage/rules/rule.hpp"
#include "triage/triage.hpp"

namespace finetooth {

/// Throws an Error that concerns the file.
using OpenAgain = std::function<std::unique_ptr<InputFile>(const FileResult&)>;

/// The findings of an audit, from its options to its verdict.
class AuditTriage {
 public:
  /// Reads the rules and the baseline now, so that a mistake in them costs no scan.
  AuditTriage(const AuditOptions& options, Runtime& runtime);

  /// Both throw if the options do not fit the files.
  void check_focus(std::span<const FileEntry> files) const { gate_.check_focus(files); }
  void check_rule_columns(const CheckColumnNames& check) const;

  /// Fills in what `result` says about findings, but for their table. Reads possible duplicates a
  /// second time.
  Verdict judge(const DataSet& data, const OpenAgain& open_again, AuditResult& result);

  /// Makes the suggested rules appear.
  void commit();

 private:
  const AuditOptions& options_;
  Runtime& runtime_;
  Gate gate_;
  Rules rules_;
  std::optional<OutputFile> suggested_rules_;
};

}  // namespace finetooth
