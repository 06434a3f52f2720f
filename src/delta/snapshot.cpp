#include "delta/snapshot.hpp"

#include <arrow/util/uri.h>

#include <algorithm>
#include <filesystem>

#include "base/fail.hpp"
#include "parquet/library_errors.hpp"
#include "storage/s3_url.hpp"
#include "storage/selection.hpp"

namespace finetooth {
namespace {

constexpr std::int64_t newest_reader_version = 3;

/// The log's URIs as Snapshot::files spells them.
class Locator {
 public:
  explicit Locator(const std::string& root)
      : root_(is_url(root) ? root : (std::filesystem::weakly_canonical(root + ".") / "").string()) {
  }

  std::string path_of(std::string_view uri) const {
    std::string path = arrow::util::UriUnescape(uri);
    if (path.empty() || path.find('\0') != std::string::npos) {
      fail(ErrorKind::corrupt, "it names a file by an empty or invalid path");
    }
    if (path.starts_with("s3a://") || path.starts_with("s3n://")) path.erase(2, 1);
    if (path.starts_with("file:/")) path.erase(0, path.starts_with("file:///") ? 7 : 5);
    const std::size_t colon = uri.find(':');
    const bool has_scheme = colon != uri.npos && uri.find('/') == colon + 1 &&
                            uri.substr(0, colon).find('=') == uri.npos;
    // A log on S3 has no business with this machine's files.
    const bool is_reachable =
        path.starts_with('/') ? !is_url(root_) : !has_scheme || path.starts_with("s3://");
    if (!is_reachable) {
      fail(ErrorKind::unsupported, "it names a file in another kind of store, at {}",
           has_scheme ? uri.substr(0, colon + 1) : "/");
    }
    return path.starts_with(root_) ? path.substr(root_.size()) : path;
  }

 private:
  std::string root_;
};

std::vector<Actions> read_all(std::span<const FileEntry> files, Storage& storage,
                              Runtime& runtime) {
  std::vector<Actions> actions(files.size());
  const ScanLimits limits(runtime);
  const auto is_json = [](const FileEntry& file) { return file.path.ends_with(".json"); };
  const auto read_one = [&](std::size_t i) {
    runtime.throw_if_cancelled();
    try {
      const auto input = storage.open(files[i]);
      actions[i] = is_json(files[i]) ? read_json_actions(*input, files[i].size)
                                     : read_parquet_actions(*input, files[i].size, limits);
    } catch (...) {
      rethrow_at(last_name_of(files[i].path));
    }
  };
  const auto fetch_json = [&](const FileEntry& file, InputFile& input) {
    if (is_json(file)) input.will_read({{{0, file.size}}});
  };
  storage.for_each_file(files, fetch_json, read_one);
  return actions;
}

std::vector<FileEntry> find_sidecars(const std::string& root, std::span<const Actions> checkpoint,
                                     Storage& storage) {
  const std::string folder = root + std::string(delta_log_name) + "/_sidecars/";
  std::vector<std::string> paths;
  for (const Actions& part : checkpoint) {
    for (const std::string& uri : part.sidecars) {
      // Decoded first, so that no escaped slash leads out of the folder.
      paths.push_back(folder + std::string(last_name_of(arrow::util::UriUnescape(uri))));
    }
  }
  Listing sidecars = storage.look_up(std::move(paths)).into_listing();
  if (!sidecars.failures.empty()) fail(ErrorKind::network, "{}", sidecars.failures.front());
  return std::move(sidecars.files);
}

}  // namespace

Snapshot read_snapshot(const std::string& root, const LogSegment& segment, Storage& storage,
                       Runtime& runtime) {
  Snapshot snapshot{segment.version};
  const Locator locator(root);
  std::optional<Protocol> protocol;
  const auto apply = [&](std::vector<Actions> steps) {
    for (Actions& step : steps) {
      if (step.protocol) protocol = std::move(step.protocol);
      // A file with a new deletion vector is removed and added in one commit, in either order.
      for (const FileAction& file : step.removed) {
        const auto live = snapshot.files.find(locator.path_of(file.uri));
        if (live != snapshot.files.end() && live->second.is_same_as(file.deleted)) {
          snapshot.files.erase(live);
        }
      }
      for (FileAction& file : step.added) {
        if (file.deleted.rows < 0) fail(ErrorKind::corrupt, "it deletes a negative number of rows");
        snapshot.files[locator.path_of(file.uri)] = std::move(file.deleted);
      }
    }
  };

  std::vector<Actions> checkpoint = read_all(segment.checkpoint, storage, runtime);
  const std::vector<FileEntry> sidecars = find_sidecars(root, checkpoint, storage);
  apply(std::move(checkpoint));
  apply(read_all(sidecars, storage, runtime));
  apply(read_all(segment.commits, storage, runtime));

  if (!protocol) fail(ErrorKind::corrupt, "it has no protocol action");
  if (protocol->reader_version > newest_reader_version) {
    fail(ErrorKind::unsupported, "it needs reader version {}; the newest known is {}",
         protocol->reader_version, newest_reader_version);
  }
  for (const std::string& feature : protocol->reader_features) {
    // Under this feature, manifests that the log only points to hold the list of files.
    if (feature.starts_with("adaptiveMetadata")) {
      fail(ErrorKind::unsupported, "it needs the reader feature {}", feature);
    }
    snapshot.is_catalog_managed |= feature.starts_with("catalog");
  }
  return snapshot;
}

}  // namespace finetooth
