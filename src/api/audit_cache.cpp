#include "api/audit_cache.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "api/outputs.hpp"
#include "audit/share.hpp"
#include "base/fail.hpp"
#include "base/printable.hpp"
#include "delta/table_search.hpp"

namespace finetooth {
namespace {

std::filesystem::path place_of(const std::string& path) {
  std::error_code unknown;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path), unknown);
}

}  // namespace

AuditCache::AuditCache(const AuditOptions& options, std::span<const std::string> outputs,
                       Runtime& runtime)
    : options_(options), runtime_(runtime) {
  if (options.cache.empty() || options.dry_run) return;
  for (const std::string& output : outputs) {
    if (place_of(output) == place_of(options.cache)) {
      fail(ErrorKind::usage, "{} cannot be both the cache and an output", output);
    }
  }
  file_ = std::make_unique<CacheFile>(options.cache, runtime);
  // Before anything can fail: a merge must not take last night's share for tonight's.
  if (options.shard) write_share({*options.shard}, *file_);
}

std::vector<std::string> AuditCache::files_of(const AuditOptions& options) {
  if (options.cache.empty()) return {};
  return {options.cache, options.cache + CacheFile::journal_ending};
}

void AuditCache::fit_to(const Listing& listing, const std::vector<Search>& searches) {
  if (!file_) return;
  refuse_if_input(options_.cache, listing.files);
  if (searches.empty() || !listing.failures.empty()) return;
  const SearchScope scope(searches);
  const PathPatterns excluded(options_.inputs.exclude);
  const auto was_sought = [&](const std::string& path) {
    return scope.covers(path) && !excluded.match(path);
  };
  forget_unlisted(*file_, listing.files, was_sought);
}

void AuditCache::scan(std::span<const FileEntry> files, const ScanFiles& scanner,
                      const TakeScanned& take, AuditResult& result) {
  if (!file_) return scanner(files, take);

  const CacheOutcome outcome = scan_with_cache(*file_, files, options_.columns, runtime_, scanner,
                                               take, options_.shard ? Keep::all : Keep::reusable);
  result.counts.cached = outcome.files_reused;
  result.input_notes.push_back(fmt::format("Cache: {} reused, {} read",
                                           counted(outcome.files_reused, "file"),
                                           with_commas(files.size() - outcome.files_reused)));
  if (outcome.write_failure.empty()) return;
  const std::string failure = fmt::format("cannot write the cache {}: {}; it keeps what it had",
                                          options_.cache, outcome.write_failure);
  if (options_.shard) fail(ErrorKind::system, "{}, but the share is unfinished", failure);
  result.warnings.push_back(failure);
}

}  // namespace finetooth
