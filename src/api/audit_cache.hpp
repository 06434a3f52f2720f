// An audit's use of AuditOptions::cache.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "audit/cached_scan.hpp"
#include "finetooth/audit.hpp"
#include "storage/selection.hpp"

namespace finetooth {

class AuditCache {
 public:
  /// Throws if the file is no cache, cannot be written, or is one of the `outputs`.
  AuditCache(const AuditOptions& options, std::span<const std::string> outputs, Runtime& runtime);

  /// The files that are no data, should they lie in an audited folder.
  static std::vector<std::string> files_of(const AuditOptions& options);

  /// Throws if the cache was listed as data. Drops the results of files that the folders and globs
  /// no longer hold; those of other data sets, and of excluded files, stay.
  void fit_to(const Listing& listing, const std::vector<Search>& searches);

  /// Only if there is one.
  CacheFile& file() { return *file_; }

  /// With no cache, all files go to `scanner`.
  void scan(std::span<const FileEntry> files, const ScanFiles& scanner, const TakeScanned& take,
            AuditResult& result);

 private:
  const AuditOptions& options_;
  Runtime& runtime_;
  std::unique_ptr<CacheFile> file_;
};

}  // namespace finetooth
