#include "storage/storage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "storage/local_file.hpp"
#include "storage/local_listing.hpp"
#include "storage/path_list.hpp"
#include "storage/s3_store.hpp"
#include "storage/s3_url.hpp"

namespace finetooth {
namespace {

[[noreturn]] void fail_as_empty(const std::vector<GivenPath>& paths, const Listing& listing) {
  std::vector<std::string> skipped;
  skipped.reserve(listing.skipped.size());
  for (const auto& [reason, count] : listing.skipped) {
    skipped.push_back(fmt::format("{}: {}", reason, with_commas(count)));
  }
  fail(ErrorKind::not_found, "no file to read in {}{}",
       paths.size() == 1 ? printable(paths[0].text) : counted(paths.size(), "path"),
       skipped.empty() ? "" : fmt::format("; skipped ({})", fmt::join(skipped, ", ")));
}

}  // namespace

const FileEntry* Listing::find_same_file(const std::string& local_path) const {
  return find_local_file(files, local_path);
}

Storage::Storage(InputOptions inputs, Runtime& runtime)
    : inputs_(std::move(inputs)), runtime_(runtime) {}

Storage::~Storage() = default;

Listing Storage::list(const SkipReason& skip_reason) {
  return list_with({.skip_reason = skip_reason});
}

Listing Storage::list_with(const ListOptions& options) {
  std::vector<GivenPath> paths;
  paths.reserve(inputs_.paths.size());
  for (const std::string& path : inputs_.paths) paths.push_back({path});
  if (!inputs_.files_from.empty()) {
    for (std::string& path : read_path_list(inputs_.files_from, runtime_)) {
      paths.push_back({std::move(path), true});
    }
    if (paths.empty()) {
      fail(ErrorKind::usage, "--files-from {} lists no file", printable(inputs_.files_from));
    }
  }
  if (paths.empty()) fail(ErrorKind::usage, "no PATH given");

  const Selection selection(inputs_.exclude, options.skip_reason);
  const auto remote =
      std::ranges::stable_partition(paths, [](const GivenPath& it) { return !is_url(it.text); });
  // Before anything else can fail and repeat a URL that holds credentials.
  for (const GivenPath& url : remote) S3Url::parse(url.text);
  const std::span local(paths.begin(), remote.begin());
  Found found = list_local(local, selection, runtime_);
  skip_own_outputs(found, options.own_outputs, local);
  if (!remote.empty()) found.absorb(s3().list(remote, selection));
  if (options.revise) options.revise(found);

  Listing listing = std::move(found).into_listing();
  if (!listing.failures.empty() && (!options.allow_partial || listing.files.empty())) {
    fail(ErrorKind::system, "{}", listing.failures.front());
  }
  if (listing.files.empty()) fail_as_empty(paths, listing);
  return listing;
}

Found Storage::look_up(std::vector<std::string> paths) {
  std::vector<GivenPath> local, remote;
  for (std::string& path : paths)
    (is_url(path) ? remote : local).push_back({std::move(path), true});
  const Selection selection({}, {});
  Found found = list_local(local, selection, runtime_);
  if (!remote.empty()) found.absorb(s3().list(remote, selection));
  return found;
}

std::unique_ptr<InputFile> Storage::open(const FileEntry& file) {
  return is_url(file.path) ? s3().open(file) : open_local(file);
}

void Storage::for_each_file(std::span<const FileEntry> files, PrepareFile prepare,
                            const std::function<void(std::size_t)>& scan) {
  reading_ahead(files, std::move(prepare),
                [&] { runtime_.pool().for_each_index(files.size(), scan); });
}

void Storage::reading_ahead(std::span<const FileEntry> files, PrepareFile prepare,
                            const std::function<void()>& scan_all) {
  std::vector<const FileEntry*> remote;
  for (const FileEntry& file : files) {
    if (file.size > 0 && is_url(file.path)) remote.push_back(&file);
  }
  if (remote.empty()) return scan_all();
  s3().read_ahead(std::move(remote), std::move(prepare), scan_all);
}

S3Store& Storage::s3() {
  const std::scoped_lock lock(s3_mutex_);
  if (!s3_) s3_ = make_s3_store(inputs_.anonymous, runtime_);
  return *s3_;
}

}  // namespace finetooth
