#include "api/audit_outcome.hpp"

#include <algorithm>

#include "audit/file_names.hpp"
#include "audit/group_report.hpp"
#include "audit/report.hpp"
#include "audit/share.hpp"
#include "base/fail.hpp"
#include "html/audit_page.hpp"
#include "parquet/column_selection.hpp"
#include "storage/s3_url.hpp"

namespace finetooth {
namespace {

/// Every column name in the options.
std::vector<std::string> checked_names(const AuditOptions& options) {
  std::vector<std::string> names = options.columns;
  for (const auto* metric_names : {&options.distinct, &options.sum}) {
    for (const std::string& name : *metric_names) {
      const auto overlaps = [&](const std::string& read) {
        return spelling_in(name, read) || spelling_in(read, name);
      };
      if (!options.columns.empty() && std::ranges::none_of(options.columns, overlaps)) {
        fail(ErrorKind::usage, "a metric of {} is asked for, but --columns leaves it out", name);
      }
      names.push_back(name);
    }
  }
  return names;
}

std::vector<std::string> paths_to_write(const AuditOptions& options) {
  std::vector<std::string> paths = options.outputs;
  if (options.findings.empty()) return paths;
  if (format_of_path(options.findings) == Format::html) {
    fail(ErrorKind::usage, "cannot write findings to {}: use .csv, .json, .jsonl or .parquet",
         options.findings);
  }
  paths.push_back(options.findings);
  return paths;
}

/// Earlier reports were listed too, but may be replaced.
std::vector<FileEntry> local_inputs(const DataSet& data, const std::string& listed_from) {
  std::vector<FileEntry> inputs;
  for (const FileResult& file : data.files) {
    if (is_url(file.path)) continue;
    inputs.push_back(
        {file.path.starts_with('/') ? file.path : listed_from + file.path, file.bytes});
  }
  return inputs;
}

}  // namespace

void count_file(const FileResult& file, AuditResult& result) {
  AuditCounts& counts = result.counts;
  ++counts.files;
  counts.bytes += file.bytes;
  counts.rows += file.profile.rows;
  counts.unreadable += file.status() == FileStatus::unreadable;
  if (file.status() == FileStatus::unscanned) {
    ++counts.unscanned;
    result.gaps.push_back(file.path + ": " + file.failure->text());
  }
}

AuditOutcome::AuditOutcome(const AuditOptions& options, Runtime& runtime)
    : options_(options),
      runtime_(runtime),
      column_names_(checked_names(options)),
      output_paths_(paths_to_write(options)),
      outputs_(output_paths_),
      triage_(options, runtime) {}

void AuditOutcome::check_columns(const CheckColumnNames& check) const {
  check(column_names_, options_.sum);
  triage_.check_rule_columns(check);
}

TakeScanned AuditOutcome::expect(std::span<const FileEntry> files,
                                 const std::vector<std::string>& named) {
  triage_.check_focus(files);
  files_ = files;
  groups_ = std::make_shared<FileGroups>(options_.by, files);
  builder_.emplace(files, named);
  return [this](std::size_t index, ScannedFile scanned) {
    groups_->add(index, scanned);
    builder_->add(index, std::move(scanned));
  };
}

const DataSet& AuditOutcome::gather() {
  data_ = std::make_shared<const DataSet>(std::move(*builder_).finish());
  return *data_;
}

void AuditOutcome::conclude(const std::vector<std::string>& table_notes,
                            const std::string& listed_from, Storage& storage, AuditResult& result) {
  const DataSet& data = *data_;
  if (data.files.empty() && result.gaps.empty()) {
    fail(ErrorKind::usage, "no file matched but earlier reports; name one outright to audit it");
  }
  std::vector<FileEntry> inputs = local_inputs(data, listed_from);
  outputs_.refuse_to_replace(inputs);
  if (data.reports_skipped > 0) result.counts.skipped[skipped_as_report] += data.reports_skipped;
  for (const FileResult& file : data.files) count_file(file, result);
  for (const DataSetColumn& column : data.columns) {
    if (!column.is_read) result.unchecked_columns.push_back(column.name);
  }

  const OpenAgain open_again = [&](const FileResult& file) {
    const FileEntry& listed = *std::ranges::lower_bound(files_, file.path, {}, &FileEntry::path);
    return storage.open(as_seen_here(listed, listed_from));
  };
  Verdict verdict = triage_.judge(data, open_again, result);
  const MetricChoice metrics{spelled_as_in(data.columns, options_.distinct),
                             spelled_as_in(data.columns, options_.sum)};
  const auto report =
      std::make_shared<const Report>(data_, kinds_by_file(data, verdict.findings), metrics);
  result.report = !options_.by.empty() ? group_table(report, groups_, options_.long_form)
                  : options_.long_form ? long_table(report)
                                       : wide_table(report);
  result.totals = totals_table(data, report->metrics);
  const auto page = std::make_shared<const AuditPage>(
      report, std::move(verdict), result.counts, table_notes, result.gaps, options_.show_values);
  result.findings = findings_table(data_, {page, &page->verdict.findings});
  result.page = [page] { return render_audit_page(*page); };
  result.write = JobWriter{std::move(inputs), result.page, Mark::report};

  for (auto& [format, file] : outputs_) {
    if (format == Format::html) {
      file->write(result.page());
      continue;
    }
    const Table& table = file->path() == options_.findings ? result.findings : result.report;
    write_table(table, format, *file, runtime_, Mark::report);
  }
  runtime_.throw_if_cancelled();
  outputs_.commit();
  triage_.commit();
}

}  // namespace finetooth
