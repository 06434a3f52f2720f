#include "audit/share_set.hpp"

#include <algorithm>

#include "audit/cached_scan.hpp"
#include "audit/share_checks.hpp"
#include "base/fail.hpp"
#include "base/printable.hpp"

namespace finetooth {
namespace {

/// However many threads there are, so that the limit on open files is never near.
constexpr std::size_t most_open_caches = 32;

void for_each_cache(std::size_t count, Runtime& runtime,
                    const std::function<void(std::size_t)>& use) {
  for (std::size_t start = 0; start < count; start += most_open_caches) {
    runtime.pool().for_each_index(std::min(most_open_caches, count - start), [&](std::size_t i) {
      runtime.throw_if_cancelled();
      use(start + i);
    });
  }
}

}  // namespace

ShareSet::ShareSet(std::span<const FileEntry> caches, Runtime& runtime) : runtime_(runtime) {
  std::vector<GivenShare> given(caches.size());
  for_each_cache(caches.size(), runtime, [&](std::size_t i) {
    CacheFile cache(caches[i].path, runtime, CacheFile::Use::read);
    given[i] = {caches[i].path, read_share(cache)};
  });
  for (GivenShare& each : one_whole_audit(std::move(given))) {
    shares_.push_back(std::move(*each.share));
    caches_.push_back(std::move(each.cache));
  }
  for (const Share& share : shares_) {
    for (const FileEntry& file : share.files) {
      files_.emplace_back(file).path = path_of(share, file.path);
    }
    for (const std::string& path : share.named_reports) {
      named_reports_.push_back(path_of(share, path));
    }
  }
  std::ranges::sort(files_, {}, &FileEntry::path);
  if (files_.size() != first().listing.files ||
      std::ranges::adjacent_find(files_, {}, &FileEntry::path) != files_.end()) {
    fail(ErrorKind::usage, "cannot merge: the shares do not add up to their listing of {}",
         counted(first().listing.files, "file"));
  }
}

std::string ShareSet::path_of(const Share& share, const std::string& own_path) const {
  return first().listing.folder + share.name_of(own_path);
}

void ShareSet::read_results(const TakeScanned& take) const {
  for (const FileEntry& file : files_) runtime_.progress().expect(1, file.size);
  for_each_cache(size(), runtime_, [&](std::size_t index) { read_results_of(index, take); });
}

void ShareSet::read_results_of(std::size_t index, const TakeScanned& take) const {
  const Share& share = shares_[index];
  CacheFile cache(caches_[index], runtime_, CacheFile::Use::read);
  const std::vector<std::size_t> lacking =
      read_kept_results(cache, share.files, share.options.columns, share.listing.working_folder,
                        runtime_, [&](std::size_t own, ScannedFile scanned) {
                          const auto file = std::ranges::lower_bound(
                              files_, path_of(share, share.files[own].path), {}, &FileEntry::path);
                          take(file - files_.begin(), std::move(scanned));
                          runtime_.progress().add_bytes(file->size);
                          runtime_.progress().add_file();
                        });
  if (lacking.empty()) return;
  fail(ErrorKind::usage,
       "cannot merge: {} has lost the results of {} of share {}, such as {}. It was damaged, or "
       "another run has used it: run that share again",
       caches_[index], counted(lacking.size(), "file"), index, share.files[lacking.front()].path);
}

}  // namespace finetooth
