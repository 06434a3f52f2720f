#include "audit/cached_scan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <set>

#include "audit/cache_writer.hpp"
#include "audit/serialisation.hpp"
#include "storage/local_file.hpp"
#include "storage/s3_url.hpp"

namespace finetooth {
namespace {

using Clock = std::chrono::system_clock;

/// File times can be this coarse, so a file changed so recently can change again unseen.
constexpr std::chrono::seconds time_to_settle(2);

/// Of one read transaction. Small enough to stay in the processor's cache until it is decoded.
constexpr std::size_t batch_bytes = 512 << 10;
constexpr std::size_t batch_files = 256;

class Keys {
 public:
  Keys(const std::vector<std::string>& columns, std::string working_folder)
      : working_folder_(std::move(working_folder)) {
    for (const std::string& name : std::set(columns.begin(), columns.end())) {
      options_ += fmt::format("column {}:{};", name.size(), name);
    }
  }

  CacheKey of(const FileEntry& file) const {
    const bool is_absolute = file.path.starts_with('/') || is_url(file.path);
    return {is_absolute ? file.path : working_folder_ + file.path, options_,
            fmt::format("{} {}", file.size, file.version), profile_version};
  }

 private:
  std::string working_folder_;
  std::string options_;
};

/// Starts the identity of a result that only a merge may find.
constexpr const char* not_reusable = "once ";

/// Binds a result to its key, so that not even a damaged index can give it for another.
std::string context_of(const CacheKey& key) {
  return key.file + '\0' + key.options + '\0' + key.identity;
}

bool is_reusable(const FileEntry& file, const ScannedFile& scanned, Clock::time_point scan_start) {
  const bool is_unscanned = scanned.failure && scanned.failure->kind > ErrorKind::checksum;
  if (is_unscanned || file.version.empty()) return false;
  return is_url(file.path) || last_change_of(file) < scan_start - time_to_settle;
}

/// Gives the indices of the files that the cache has no result for.
std::vector<std::size_t> read_results(CacheFile& cache, std::span<const FileEntry> files,
                                      const Keys& keys, Keep kept, Runtime& runtime,
                                      const TakeScanned& take) {
  std::vector<char> reused(files.size());
  // Threads take turns to read a batch, and decode side by side.
  std::size_t next = 0;
  const auto read_batch = [&] {
    std::vector<std::pair<std::size_t, CacheEntry>> batch;
    cache.read([&](const CacheFile::Find& find) {
      for (std::size_t bytes = 0;
           next < files.size() && batch.size() < batch_files && bytes < batch_bytes;) {
        CacheEntry& entry = batch.emplace_back(next, CacheEntry{keys.of(files[next])}).second;
        ++next;
        entry.result = find(entry.key);
        if (entry.result.empty() && kept == Keep::all) {
          entry.key.identity.insert(0, not_reusable);
          entry.result = find(entry.key);
        }
        bytes += entry.result.size();
      }
    });
    return batch;
  };
  runtime.pool().for_each_index(runtime.pool().size(), [&](std::size_t) {
    for (auto batch = read_batch(); !batch.empty(); batch = read_batch()) {
      runtime.throw_if_cancelled();
      for (const auto& [index, entry] : batch) {
        std::optional<ScannedFile> scanned = deserialise(entry.result, context_of(entry.key));
        if (!scanned) continue;
        take(index, std::move(*scanned));
        reused[index] = 1;
      }
    }
  });
  std::vector<std::size_t> lacking;
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (reused[index] == 0) lacking.push_back(index);
  }
  return lacking;
}

}  // namespace

CacheOutcome scan_with_cache(CacheFile& cache, std::span<const FileEntry> files,
                             const std::vector<std::string>& columns, Runtime& runtime,
                             const ScanFiles& scan, const TakeScanned& take, Keep keep) {
  const Keys keys(columns, working_folder());
  const std::vector<std::size_t> indices =
      read_results(cache, files, keys, Keep::reusable, runtime, take);
  std::vector<FileEntry> others;
  others.reserve(indices.size());
  for (const std::size_t index : indices) others.push_back(files[index]);

  CacheWriter writer(cache, runtime);
  const Clock::time_point start = Clock::now();
  scan(others, [&](std::size_t other, ScannedFile scanned) {
    if (const bool reusable = is_reusable(others[other], scanned, start);
        reusable || keep == Keep::all) {
      CacheEntry entry{keys.of(others[other])};
      if (!reusable) entry.key.identity.insert(0, not_reusable);
      entry.result = serialise(scanned, context_of(entry.key));
      writer.add(std::move(entry));
    }
    take(indices[other], std::move(scanned));
  });
  return {files.size() - others.size(), writer.finish()};
}

std::vector<std::size_t> read_kept_results(CacheFile& cache, std::span<const FileEntry> files,
                                           const std::vector<std::string>& columns,
                                           const std::string& listed_from, Runtime& runtime,
                                           const TakeScanned& take) {
  return read_results(cache, files, Keys(columns, listed_from), Keep::all, runtime, take);
}

void forget_unlisted(CacheFile& cache, std::span<const FileEntry> listed,
                     const std::function<bool(const std::string& path)>& was_sought) {
  const std::string here = working_folder();
  const auto is_listed = [&](const std::string& path) {
    return std::ranges::binary_search(listed, path, {}, &FileEntry::path);
  };
  cache.erase_files([&](const std::string& absolute) {
    const std::string relative = absolute.substr(absolute.starts_with(here) ? here.size() : 0);
    return !is_listed(relative) && !is_listed(absolute) &&
           (was_sought(relative) || was_sought(absolute));
  });
}

std::string working_folder() {
  std::error_code unknown;
  return std::filesystem::current_path(unknown) / "";
}

}  // namespace finetooth
