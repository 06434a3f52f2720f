#include <algorithm>

#include "api/audit_outcome.hpp"
#include "audit/share_checks.hpp"
#include "audit/share_set.hpp"
#include "base/fail.hpp"
#include "base/printable.hpp"
#include "finetooth/audit.hpp"

namespace finetooth {
namespace {

/// A job that was killed leaves its cache's journal beside it, where `shares/*` finds it.
Listing list_caches(const InputOptions& inputs, Runtime& runtime) {
  Listing caches = Storage(inputs, runtime).list({});
  std::erase_if(caches.files, [](const FileEntry& file) {
    return file.path.ends_with(CacheFile::journal_ending);
  });
  if (caches.files.empty()) fail(ErrorKind::usage, "cannot merge: only journals were given");
  return caches;
}

/// The shape of the report is the jobs', where the merge asks for no other.
AuditOptions with_those_of(const ShareOptions& jobs, AuditOptions options) {
  if (!options.columns.empty() && ShareOptions::of(options).columns != jobs.columns) {
    fail(ErrorKind::usage, "--columns is for the jobs that read, and they had {}",
         describe({jobs.columns}));
  }
  options.columns = jobs.columns;
  if (options.distinct.empty() && options.sum.empty()) {
    options.distinct = jobs.distinct;
    options.sum = jobs.sum;
  }
  if (options.by.empty()) options.by = jobs.by;
  options.long_form |= jobs.long_form;
  return options;
}

/// A file whose pages are damaged has no profile, but its footer may still name a column.
void check_columns(const AuditOutcome& outcome, const DataSet& data, const ShareSet& shares,
                   Storage& storage, Runtime& runtime) {
  std::vector<const Schema*> schemas;
  schemas.reserve(data.schemas.size());
  for (const auto& [schema, facts] : data.schemas) schemas.push_back(schema);
  std::vector<FileEntry> failed;
  for (const FileResult& file : data.files) {
    if (!file.failure) continue;
    const auto listed = std::ranges::lower_bound(shares.files(), file.path, {}, &FileEntry::path);
    failed.push_back(as_seen_here(*listed, shares.first().listing.working_folder));
  }
  outcome.check_columns([&](const auto& names, const auto& summed) {
    check_column_names(names, summed, schemas, failed, storage, runtime);
  });
}

}  // namespace

AuditResult merge(const AuditOptions& given) {
  if (given.shard || !given.cache.empty() || given.all_files) {
    fail(ErrorKind::usage, "--shard, --cache and --all-files are for the jobs, not for a merge");
  }
  Runtime runtime(given.run);
  const Listing caches = list_caches(given.inputs, runtime);
  const ShareSet shares(caches.files, runtime);
  const SeenListing& listing = shares.first().listing;
  const AuditOptions options = with_those_of(shares.first().options, given);
  AuditOutcome outcome(options, runtime);
  for (const std::string& path : outcome.output_paths()) refuse_if_input(path, caches.files);

  AuditResult result{.counts = {.deleted_rows = listing.deleted_rows, .skipped = listing.skipped},
                     .input_notes = listing.table_notes,
                     .gaps = listing.failures};
  if (options.dry_run) {
    result.counts.files = listing.files;
    result.counts.bytes = listing.bytes;
    return result;
  }
  result.input_notes.push_back("Merged " + counted(shares.size(), "share"));
  shares.read_results(outcome.expect(shares.files(), shares.named_reports()));
  Storage storage({.anonymous = listing.anonymous || options.inputs.anonymous}, runtime);
  check_columns(outcome, outcome.gather(), shares, storage, runtime);
  outcome.conclude(listing.table_notes, listing.working_folder, storage, result);
  return result;
}

}  // namespace finetooth
