#include "api/audit_triage.hpp"

#include <algorithm>
#include <filesystem>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "parquet/column_selection.hpp"
#include "triage/names.hpp"

namespace finetooth {
namespace {

std::vector<std::optional<RowDigest>> read_digests(const DataSet& data,
                                                   std::span<const std::uint32_t> files,
                                                   const OpenAgain& open_again, Runtime& runtime,
                                                   std::vector<std::string>& gaps) {
  std::vector<std::optional<RowDigest>> digests(files.size());
  std::vector<std::string> failures(files.size());
  for (const std::uint32_t file : files) runtime.progress().expect(1, data.files[file].bytes);
  runtime.pool().for_each_index(files.size(), [&](std::size_t i) {
    const FileResult& file = data.files[files[i]];
    try {
      digests[i] = digest_rows(*open_again(file), file.bytes, runtime);
    } catch (const Error& error) {
      if (!error.concerns_one_file()) throw;
      failures[i] = file.path + ": cannot tell if it is a duplicate: " + error.what();
    }
    runtime.progress().add_bytes(file.bytes);
    runtime.progress().add_file();
  });
  std::ranges::remove_copy(failures, std::back_inserter(gaps), "");
  return digests;
}

}  // namespace

AuditTriage::AuditTriage(const AuditOptions& options, Runtime& runtime)
    : options_(options), runtime_(runtime), gate_(options.triage, runtime) {
  if (!options.triage.rules.empty()) rules_ = read_rules(options.triage.rules, runtime);
  const std::string& path = options.triage.suggest_rules;
  if (path.empty()) return;
  // Rules are edited by hand, so unlike a report they cannot be made again.
  if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
    fail(ErrorKind::usage, "will not replace {}: give --suggest-rules a new file", path);
  }
  if (path == options.findings || std::ranges::count(options.outputs, path) > 0) {
    fail(ErrorKind::usage, "cannot write both the rules and a report to {}", path);
  }
  suggested_rules_.emplace(path);
}

void AuditTriage::check_rule_columns(const CheckColumnNames& check) const {
  std::vector<std::string> names, read;
  std::ranges::transform(options_.columns, std::back_inserter(read), composed);
  for (const Rule& rule : rules_.rules) {
    for (const std::string& name : rule.columns) {
      if (!read.empty() && !any_names_column(read, composed(name))) {
        refuse_rule(rules_.path, rule.line,
                    "the rule is about " + name + ", but --columns leaves that out");
      }
      // How the files spell an accent is known only after the scan, which checks the rest.
      if (is_all_ascii(name)) names.push_back(name);
    }
  }
  // All at once, as each check reads footers.
  try {
    check(names, {});
  } catch (const UnknownColumn& unknown) {
    const auto names_it = [&](const Rule& rule) {
      return std::ranges::count(rule.columns, unknown.name()) > 0;
    };
    refuse_rule(rules_.path, std::ranges::find_if(rules_.rules, names_it)->line, unknown.what());
  }
}

Verdict AuditTriage::judge(const DataSet& data, const OpenAgain& open_again, AuditResult& result) {
  const DigestRows digest = [&](std::span<const std::uint32_t> files) {
    return read_digests(data, files, open_again, runtime_, result.gaps);
  };
  const bool seeks_duplicates =
      options_.columns.empty() && std::ranges::count(options_.triage.ignore, "duplicate_file") == 0;
  Verdict verdict = triage(data, seeks_duplicates ? digest : DigestRows(), runtime_);
  check_rules(rules_, data, verdict.findings, verdict.notes);
  gate_.apply(data, verdict.findings);
  sort_and_group(data, verdict);
  if (suggested_rules_) suggested_rules_->write(suggest_rules(data, verdict.findings));

  const Severity least = options_.fail_on == FailOn::warning ? Severity::warning : Severity::error;
  for (const Finding& finding : verdict.findings) {
    if (finding.excused || finding.severity < least) continue;
    result.failed = options_.fail_on != FailOn::never;
    if (!finding.file) continue;
    const std::string& path = data.files[*finding.file].path;
    if (result.bad_files.empty() || result.bad_files.back() != path)
      result.bad_files.push_back(path);
  }
  result.finding_groups = verdict.groups;
  result.notes = verdict.notes;
  return verdict;
}

void AuditTriage::commit() {
  if (suggested_rules_) suggested_rules_->commit();
}

}  // namespace finetooth
