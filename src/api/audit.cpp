#include "finetooth/audit.hpp"

#include <algorithm>

#include "api/audit_cache.hpp"
#include "api/audit_triage.hpp"
#include "api/outputs.hpp"
#include "audit/column_names.hpp"
#include "audit/file_names.hpp"
#include "audit/group_report.hpp"
#include "audit/report.hpp"
#include "base/fail.hpp"
#include "delta/live_files.hpp"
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
        return names_column(read, name) || names_column(name, read);
      };
      if (!options.columns.empty() && std::ranges::none_of(options.columns, overlaps)) {
        fail(ErrorKind::usage, "a metric of {} is asked for, but --columns leaves it out", name);
      }
      names.push_back(name);
    }
  }
  return names;
}

std::vector<std::string> output_paths(const AuditOptions& options) {
  std::vector<std::string> paths = options.outputs;
  if (options.findings.empty()) return paths;
  if (format_of_path(options.findings) == Format::html) {
    fail(ErrorKind::usage, "cannot write findings to {}: use .csv, .json, .jsonl or .parquet",
         options.findings);
  }
  paths.push_back(options.findings);
  return paths;
}

/// Last night's report may lie in the folder and be replaced; data may not.
Listing list_inputs(const AuditOptions& options, const std::vector<std::string>& outputs,
                    Storage& storage, Runtime& runtime, TableFacts& tables) {
  ListOptions choice{.skip_reason = reason_to_skip, .allow_partial = true};
  choice.own_outputs = AuditCache::files_of(options);
  choice.revise = [&](Found& found) {
    if (!options.all_files) tables = keep_live_files(found, options.inputs, storage, runtime);
  };
  Listing listing = storage.list_with(choice);
  for (const std::string& path : outputs) {
    const FileEntry* input = listing.find_same_file(path);
    if (input == nullptr) continue;
    if (listing.files.size() == 1 || !read_footer_facts(*input, storage, runtime).is_report) {
      fail_as_input(path);
    }
    listing.files.erase(listing.files.begin() + (input - listing.files.data()));
    ++listing.skipped[skipped_as_report];
  }
  return listing;
}

void count_files(const DataSet& data, AuditResult& result) {
  AuditCounts& counts = result.counts;
  counts.files = data.files.size();
  if (data.reports_skipped > 0) counts.skipped[skipped_as_report] += data.reports_skipped;
  for (const FileResult& file : data.files) {
    counts.bytes += file.bytes;
    counts.rows += file.profile.rows;
    counts.unreadable += file.status() == FileStatus::unreadable;
    if (file.status() == FileStatus::unscanned) {
      ++counts.unscanned;
      result.gaps.push_back(file.path + ": " + file.failure->text());
    }
  }
  for (const DataSetColumn& column : data.columns) {
    if (!column.is_read) result.unchecked_columns.push_back(column.name);
  }
}

/// Earlier reports were listed too, but may be replaced.
std::vector<FileEntry> inputs_of(const DataSet& data) {
  std::vector<FileEntry> inputs;
  for (const FileResult& file : data.files) {
    if (!is_url(file.path)) inputs.push_back({file.path, file.bytes});
  }
  return inputs;
}

}  // namespace

AuditResult audit(const AuditOptions& options) {
  const std::vector<std::string> names = checked_names(options);
  const std::vector<std::string> paths = output_paths(options);
  Outputs outputs(paths);
  Runtime runtime(options.run);
  AuditTriage triage(options, runtime);
  AuditCache cache(options, paths, runtime);
  Storage storage(options.inputs, runtime);
  TableFacts tables;
  const Listing listing = list_inputs(options, paths, storage, runtime, tables);

  AuditResult result{.counts = {.skipped = listing.skipped}, .gaps = listing.failures};
  result.counts.deleted_rows = tables.deleted_rows;
  result.input_notes = tables.notes;
  if (options.dry_run) {
    result.counts.files = listing.files.size();
    for (const FileEntry& file : listing.files) result.counts.bytes += file.size;
    return result;
  }
  check_column_names(names, options.sum, listing.files, storage, runtime);
  triage.check_inputs(listing, storage);

  const auto groups = std::make_shared<FileGroups>(options.by, listing.files);
  DataSetBuilder builder(listing.files, options.inputs.paths);
  cache.scan(
      listing.files, storage,
      [&](std::size_t index, ScannedFile scanned) {
        groups->add(index, scanned);
        builder.add(index, std::move(scanned));
      },
      result);
  const auto data = std::make_shared<const DataSet>(std::move(builder).finish());
  if (data->files.empty() && listing.failures.empty()) {
    fail(ErrorKind::usage, "no file matched but earlier reports; name one outright to audit it");
  }
  count_files(*data, result);

  Verdict verdict = triage.judge(*data, listing.files, storage, result);
  const auto report = std::make_shared<const Report>(data, kinds_by_file(*data, verdict.findings),
                                                     MetricChoice{options.distinct, options.sum});
  result.report = !options.by.empty() ? group_table(report, groups, options.long_form)
                  : options.long_form ? long_table(report)
                                      : wide_table(report);
  result.totals = totals_table(*data, report->metrics);
  const auto page = std::make_shared<const AuditPage>(
      report, std::move(verdict), result.counts, tables.notes, result.gaps, options.show_values);
  result.page = [page] { return render_audit_page(*page); };
  result.write = JobWriter{inputs_of(*data), result.page, Mark::report};

  for (auto& [format, file] : outputs) {
    if (format == Format::html) {
      file->write(result.page());
      continue;
    }
    const Table& table = file->path() == options.findings ? result.findings : result.report;
    write_table(table, format, *file, runtime, Mark::report);
  }
  runtime.throw_if_cancelled();
  outputs.commit();
  triage.commit();
  return result;
}

}  // namespace finetooth
