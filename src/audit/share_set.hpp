// The shares of one audit, put together again.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "audit/scan.hpp"
#include "audit/share.hpp"

namespace finetooth {

class ShareSet {
 public:
  /// Throws unless these caches hold each share of one audit once, finished.
  ShareSet(std::span<const FileEntry> caches, Runtime& runtime);

  std::size_t size() const { return shares_.size(); }
  /// Speaks for all. Paths are spelled as its job spelled them.
  const Share& first() const { return shares_.front(); }
  /// Sorted by path.
  const std::vector<FileEntry>& files() const { return files_; }
  const std::vector<std::string>& named_reports() const { return named_reports_; }

  /// Calls `take` once for each of the files, as scan_files does.
  void read_results(const TakeScanned& take) const;

 private:
  std::string path_of(const Share& share, const std::string& own_path) const;
  void read_results_of(std::size_t index, const TakeScanned& take) const;

  Runtime& runtime_;
  /// Both by the share's index.
  std::vector<Share> shares_;
  std::vector<std::string> caches_;
  std::vector<FileEntry> files_;
  std::vector<std::string> named_reports_;
};

}  // namespace finetooth
