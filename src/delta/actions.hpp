// What one file of a Delta log says about which data files are live.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parquet/limits.hpp"
#include "storage/storage.hpp"

namespace finetooth {

/// Marks rows of a data file as deleted. With no location, there is none.
struct DeletionVector {
  std::string location;
  std::int64_t offset = 0;
  std::int64_t rows = 0;

  bool is_same_as(const DeletionVector& other) const {
    return location == other.location && offset == other.offset;
  }
};

struct FileAction {
  std::string uri;
  DeletionVector deleted;
};

struct Protocol {
  std::int64_t reader_version = 0;
  std::vector<std::string> reader_features;
};

struct Actions {
  std::vector<FileAction> added;
  std::vector<FileAction> removed;
  /// URIs of the files that hold the rest of a checkpoint.
  std::vector<std::string> sidecars;
  std::optional<Protocol> protocol;
};

/// Of a commit, or a checkpoint in JSON.
Actions read_json_actions(InputFile& file, std::uint64_t size);

/// Of a checkpoint or sidecar. Its removals are left out: they only serve VACUUM.
Actions read_parquet_actions(InputFile& file, std::uint64_t size, const ScanLimits& limits);

}  // namespace finetooth
