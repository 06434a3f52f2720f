// A scan that reads only the files of which a cache has no result.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "audit/cache_file.hpp"
#include "audit/scan.hpp"

namespace finetooth {

struct CacheOutcome {
  std::uint64_t files_reused = 0;
  /// Why some results could not be stored; empty if all were.
  std::string write_failure;
};

/// Scans the files that it is given, wherever it likes, with indices into that span.
using ScanFiles = std::function<void(std::span<const FileEntry>, const TakeScanned&)>;

/// A share must also keep the results that no later scan may reuse, for its merge.
enum class Keep { reusable, all };

/// Calls `take` once for each file, as scan_files does. `columns` are those that `scan` reads.
CacheOutcome scan_with_cache(CacheFile& cache, std::span<const FileEntry> files,
                             const std::vector<std::string>& columns, Runtime& runtime,
                             const ScanFiles& scan, const TakeScanned& take, Keep keep);

/// Calls `take` for the results that a scan with Keep::all left, when it was run from the working
/// folder `listed_from`. Gives the indices of the files that have none.
std::vector<std::size_t> read_kept_results(CacheFile& cache, std::span<const FileEntry> files,
                                           const std::vector<std::string>& columns,
                                           const std::string& listed_from, Runtime& runtime,
                                           const TakeScanned& take);

/// Drops the results, for any columns, of files that were sought but are not among the `listed`.
void forget_unlisted(CacheFile& cache, std::span<const FileEntry> listed,
                     const std::function<bool(const std::string& path)>& was_sought);

/// With a slash at the end.
std::string working_folder();

}  // namespace finetooth
