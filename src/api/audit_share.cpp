#include "api/audit_share.hpp"

#include <fmt/format.h>

#include <charconv>

#include "api/audit_outcome.hpp"
#include "base/fail.hpp"
#include "base/printable.hpp"

namespace finetooth {
namespace {

bool read_number(std::string_view text, std::uint32_t& number) {
  const char* const end = std::to_address(text.end());
  return std::from_chars(std::to_address(text.begin()), end, number) == std::from_chars_result{end};
}

/// Of each file, no more than the counts need.
std::vector<FileResult> scan_and_record(Share& share, const AuditOptions& options, CacheFile& cache,
                                        const ScanFiles& scan) {
  std::vector<FileResult> results(share.files.size());
  std::vector<char> is_report(share.files.size());
  scan(share.files, [&](std::size_t index, ScannedFile scanned) {
    const FileEntry& file = share.files[index];
    results[index] = {file.path, "", file.size, std::move(scanned.failure), {scanned.profile.rows}};
    is_report[index] = static_cast<char>(scanned.is_report);
  });
  share.named_reports.clear();
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (is_report[index] != 0 && is_among(options.inputs.paths, results[index].path)) {
      share.named_reports.push_back(results[index].path);
    }
  }
  share.is_finished = true;
  write_share(share, cache);
  return results;
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  Shard shard;
  const std::size_t slash = text.find('/');
  if (slash == text.npos || !read_number(text.substr(0, slash), shard.index) ||
      !read_number(text.substr(slash + 1), shard.count)) {
    fail(ErrorKind::usage, "--shard takes I/N, such as 0/8, not \"{}\"", text);
  }
  return shard;
}

void check_share_options(const AuditOptions& options) {
  const auto [index, count] = *options.shard;
  if (count == 0 || count > Shard::most) {
    fail(ErrorKind::usage, "--shard {}/{}: N must be from 1 to {}", index, count,
         with_commas(Shard::most));
  }
  if (index >= count) {
    fail(ErrorKind::usage, "--shard {}/{}: shares are numbered from 0 to {}", index, count,
         count - 1);
  }
  if (options.cache.empty() && !options.dry_run) {
    fail(ErrorKind::usage, "--shard needs a --cache FILE of its own to keep its results in");
  }
  const TriageOptions& triage = options.triage;
  for (const auto& [flag, is_given] : {std::pair("--output", !options.outputs.empty()),
                                       {"--findings", !options.findings.empty()},
                                       {"--show-values", options.show_values},
                                       {"--rules", !triage.rules.empty()},
                                       {"--suggest-rules", !triage.suggest_rules.empty()},
                                       {"--baseline", !triage.baseline.empty()},
                                       {"--focus", !triage.focus.empty()},
                                       {"--ignore", !triage.ignore.empty()}}) {
    if (!is_given) continue;
    fail(ErrorKind::usage, "a share reports and judges nothing: give {} to `finetooth merge`",
         flag);
  }
}

void scan_share(Share share, const AuditOptions& options, CacheFile& cache, const ScanFiles& scan,
                AuditResult& result) {
  share.listing.table_notes = result.input_notes;
  share.listing.deleted_rows = result.counts.deleted_rows;
  const int restarts = cache.restarts();
  std::vector<FileResult> files = scan_and_record(share, options, cache, scan);
  if (cache.restarts() != restarts) {
    // The cache was damaged, and the results that it gave before that was seen are gone.
    result.input_notes = share.listing.table_notes;
    files = scan_and_record(share, options, cache, scan);
  }
  for (const FileResult& file : files) count_file(file, result);
  result.shard = share.shard;
  result.input_notes.push_back(
      fmt::format("Share {}/{} is finished: {} has {} of {}, for `finetooth merge` to judge",
                  share.shard.index, share.shard.count, cache.path(), with_commas(files.size()),
                  counted(share.listing.files, "file")));
}

}  // namespace finetooth
