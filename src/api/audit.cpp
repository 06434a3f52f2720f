#include "api/audit.hpp"

#include "api/audit_cache.hpp"
#include "api/audit_outcome.hpp"
#include "api/audit_share.hpp"
#include "audit/cluster_scan.hpp"
#include "audit/file_names.hpp"
#include "delta/live_files.hpp"

namespace finetooth {
namespace {

/// Last night's report may lie in the folder and be replaced; data may not.
Listing list_inputs(const AuditOptions& options, const std::vector<std::string>& outputs,
                    AuditCache& cache, Storage& storage, Runtime& runtime, TableFacts& tables) {
  ListOptions choice{.skip_reason = reason_to_skip, .allow_partial = true};
  choice.own_outputs = AuditCache::files_of(options);
  std::vector<Search> searches;
  choice.revise = [&](Found& found) {
    searches = found.searches;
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
  cache.fit_to(listing, searches);
  return listing;
}

ScanFiles scanner_for(const AuditOptions& options, Cluster* cluster, Storage& storage,
                      Runtime& runtime) {
  using enum ClusterScan::Sketches;
  const ClusterScan scan{options.columns, options.inputs.anonymous,
                         !options.cache.empty() ? by_file
                         : options.by.empty()   ? merged
                                                : by_folder};
  return [scan, cluster, &storage, &runtime](auto files, const TakeScanned& take) {
    if (cluster == nullptr) return scan_files(files, scan.columns, storage, runtime, take);
    scan_on_cluster(files, scan, *cluster, runtime, take);
  };
}

}  // namespace

AuditResult audit(const AuditOptions& options) { return run_audit(options, nullptr); }

AuditResult run_audit(const AuditOptions& options, Cluster* cluster) {
  if (options.shard) check_share_options(options);
  Runtime runtime(options.run);
  AuditOutcome outcome(options, runtime);
  AuditCache cache(options, outcome.output_paths(), runtime);
  Storage storage(options.inputs, runtime);
  TableFacts tables;
  Listing listing = list_inputs(options, outcome.output_paths(), cache, storage, runtime, tables);

  AuditResult result{.counts = {.skipped = listing.skipped}, .gaps = listing.failures};
  result.counts.deleted_rows = tables.deleted_rows;
  result.input_notes = tables.notes;
  if (options.dry_run) {
    if (options.shard) listing.files = share_of(listing, options).files;
    result.counts.files = listing.files.size();
    for (const FileEntry& file : listing.files) result.counts.bytes += file.size;
    return result;
  }
  const ScanFiles scan = [&](std::span<const FileEntry> files, const TakeScanned& take) {
    cache.scan(files, scanner_for(options, cluster, storage, runtime), take, result);
  };
  if (options.shard) {
    scan_share(share_of(std::move(listing), options), options, cache.file(), scan, result);
    return result;
  }

  outcome.check_columns([&](const auto& names, const auto& summed) {
    check_column_names(names, summed, {}, listing.files, storage, runtime);
  });
  scan(listing.files, outcome.expect(listing.files, options.inputs.paths));
  outcome.gather();
  outcome.conclude(tables.notes, working_folder(), storage, result);
  return result;
}

}  // namespace finetooth
