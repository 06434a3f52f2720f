// One of N jobs' part of an audit, and the record of it that the job leaves in its cache.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "audit/cache_file.hpp"
#include "finetooth/audit.hpp"
#include "storage/storage.hpp"

namespace finetooth {

/// The options that all jobs must agree on.
struct ShareOptions {
  /// Sorted, each once.
  std::vector<std::string> columns;
  std::vector<std::string> distinct;
  std::vector<std::string> sum;
  std::vector<std::string> by;
  bool long_form = false;

  static ShareOptions of(const AuditOptions& options);
};

/// What a job saw of the whole data set.
struct SeenListing {
  /// Of the files' names and states. Where the folder is, and inode numbers, are left out: both
  /// can differ between the machines that share a file system.
  std::uint64_t digest = 0;
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  /// The deepest folder that holds all files, as the job spelled it.
  std::string folder;
  std::string working_folder;
  /// The options that chose among the files, as they are typed.
  std::string choice;
  bool anonymous = false;
  std::map<std::string, std::uint64_t> skipped;
  std::vector<std::string> failures;
  std::vector<std::string> table_notes;
  std::uint64_t deleted_rows = 0;
};

struct Share {
  Shard shard;
  /// Until then, no other member is set.
  bool is_finished = false;
  int profile_version = 0;
  ShareOptions options;
  SeenListing listing;
  /// Only those of this share.
  std::vector<FileEntry> files;
  /// Those of them that are reports of ours, but were named outright.
  std::vector<std::string> named_reports;

  /// A path of this share, less the folder.
  std::string name_of(const std::string& path) const { return path.substr(listing.folder.size()); }
};

/// Takes the files whose names hash to this shard.
Share share_of(Listing listing, const AuditOptions& options);

/// Replaces the cache's record.
void write_share(const Share& share, CacheFile& cache);
/// Nothing if the cache has no record, or a damaged one.
std::optional<Share> read_share(CacheFile& cache);

/// The entry by which this process can open a file that a job listed, perhaps on another machine.
FileEntry as_seen_here(FileEntry file, const std::string& working_folder);

}  // namespace finetooth
