#include "storage/s3_listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "storage/request_threads.hpp"

namespace finetooth {
namespace {

constexpr auto npos = std::string::npos;

/// From this many named keys on, a page of a listing is cheaper than a HEAD for each.
constexpr std::size_t keys_worth_a_page = 16;
constexpr std::size_t keys_per_page = 1000;
/// With more folders than this on one page, they are too small to be worth a request each.
constexpr std::size_t most_folders_per_page = 20;

/// One URL that was given, and what has come of it.
struct Root {
  S3Url url;
  bool from_list = false;
  Glob glob;
  /// Whether anything lies under it, even if only skipped names.
  bool exists = false;
  /// Why it is no object, for when it turns out to be no folder either.
  bool object_is_denied = false;
};

/// A key prefix that ends in a slash or is empty.
struct Folder {
  S3Url url;
  Glob::State state = 0;
  /// Keys up to this one have been seen already.
  std::string after_key;
};

std::string_view key_of(const FileEntry& object) {
  return std::string_view(object.path).substr(object.path.find('/', std::size("s3://")) + 1);
}

class Lister {
 public:
  Lister(const Selection& selection, S3Client& client)
      : selection_(selection), client_(client), threads_(client.connections()) {}

  /// The roots are sorted.
  Found run(std::span<Root> roots) {
    for (std::span<Root> rest = roots; !rest.empty();) {
      const auto end = std::ranges::find_if(
          rest, [&](const Root& root) { return root.url.bucket != rest[0].url.bucket; });
      const std::span<Root> bucket = rest.first(end - rest.begin());
      threads_.submit([this, bucket] { find_named(bucket); });
      rest = rest.subspan(bucket.size());
    }
    try {
      threads_.wait();
    } catch (...) {
      client_.stop();
      throw;
    }
    for (const Root& root : roots) {
      if (!root.exists) report_missing(root);
    }
    return std::move(found_);
  }

 private:
  void report_missing(const Root& root) {
    const std::string url = root.url.text();
    if (!root.from_list && !root.object_is_denied) {
      fail(ErrorKind::not_found, "no object matches {}", printable(url));
    }
    if (selection_.takes_named(url, found_)) found_.files.push_back({.path = url});
  }

  void keep(Root& root, Found found) {
    const std::scoped_lock lock(mutex_);
    root.exists |= !found.files.empty() || !found.skipped.empty() || !found.failures.empty();
    found_.absorb(std::move(found));
  }

  void keep_named(Root& root, FileEntry object) {
    Found found;
    if (selection_.takes_named(object.path, found)) found.files.push_back(std::move(object));
    keep(root, std::move(found));
  }

  /// Lists of keys tend to be dense, so one page often answers for a thousand of them.
  void find_named(std::span<Root> roots) {
    if (roots.size() < keys_worth_a_page) return find_each(roots);
    const std::string& first = roots.front().url.key;
    const std::string& last = roots.back().url.key;
    const std::size_t common = std::ranges::mismatch(first, last).in1 - first.begin();
    const std::string folder = first.substr(0, first.substr(0, common).rfind('/') + 1);
    find_each(roots.first(1));
    roots = roots.subspan(1);
    ListPage page;
    try {
      page =
          client_.list({.prefix = {roots[0].url.bucket, folder},
                        .after_key = first,
                        .most_keys = static_cast<int>(std::min(keys_per_page, 4 * roots.size()))});
    } catch (const Error& error) {
      // The right to read objects does not include the right to list them.
      if (error.kind() == ErrorKind::cancelled) throw;
    }
    std::size_t answered = 0;
    for (FileEntry& object : page.objects) {
      for (; !roots.empty() && roots[0].url.key <= key_of(object); roots = roots.subspan(1)) {
        // An empty object may mark a folder, which only find_one looks into.
        if (roots[0].url.key == key_of(object) && object.size > 0 && !object.path.ends_with('/')) {
          keep_named(roots[0], object);
          ++answered;
        } else {
          find_each(roots.first(1));
        }
      }
    }
    if (answered < keys_worth_a_page) return find_each(roots);
    for (; !roots.empty(); roots = roots.subspan(std::min(answered + 1, roots.size()))) {
      const std::span<Root> part = roots.first(std::min(answered + 1, roots.size()));
      threads_.submit([this, part] { find_named(part); });
    }
  }

  void find_each(std::span<Root> roots) {
    for (Root& root : roots) threads_.submit([this, &root] { find_one(root); });
  }

  /// An object of that very name wins over a folder or a glob.
  void find_one(Root& root) {
    const std::string& key = root.url.key;
    if (!key.empty() && !key.ends_with('/')) {
      try {
        // Some tools mark a folder by an empty object of its name.
        FileEntry object = client_.head(root.url);
        if (object.size > 0 || !has_keys_below(root.url))
          return keep_named(root, std::move(object));
      } catch (const Error& error) {
        if (error.kind() == ErrorKind::cancelled) throw;
        if (error.kind() == ErrorKind::network) return note_failure(root, root.url, error);
        root.object_is_denied = error.kind() == ErrorKind::denied;
      }
    }
    S3Url folder = root.url;
    if (const std::size_t wildcard = find_wildcard(key); wildcard != npos) {
      folder.key.resize(key.rfind('/', wildcard) + 1);
      root.glob = Glob(key.substr(folder.key.size()));
    } else if (!key.empty() && !key.ends_with('/')) {
      folder.key += '/';
    }
    keep(root,
         {.searches = {{folder.text(), key.substr(std::min(key.size(), folder.key.size()))}}});
    start_walk(root, {folder, root.glob.start()});
  }

  bool has_keys_below(const S3Url& url) {
    try {
      return !client_.list({.prefix = {url.bucket, url.key + '/'}, .most_keys = 1}).objects.empty();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::denied) throw;
      return false;
    }
  }

  void note_failure(Root& root, const S3Url& url, const Error& error) {
    keep(root,
         {.failures = {fmt::format("cannot list {}: {}", printable(url.text()), error.what())}});
  }

  void start_walk(Root& root, Folder folder) {
    threads_.submit([this, &root, folder = std::move(folder)] {
      try {
        root.glob.is_recursive(folder.state) ? walk_all_levels(root, folder)
                                             : walk_one_level(root, folder);
      } catch (const BucketError& error) {
        fail(ErrorKind::usage, "cannot list {}: {}", printable(root.url.text()), error.what());
      } catch (const Error& error) {
        if (!error.concerns_one_file()) throw;
        // Then it was an object after all, for all that we can tell, and gets a row.
        const bool is_named_object = root.from_list && folder.url.key == root.url.key + '/';
        if (!is_named_object) note_failure(root, folder.url, error);
      }
    });
  }

  /// Pages come one after another, so a big tree is handed out folder by folder.
  void walk_all_levels(Root& root, const Folder& folder) {
    ListRequest request{.prefix = narrowed(root, folder), .after_key = folder.after_key};
    do {
      ListPage page = client_.list(request);
      request.token = page.next_token;
      const bool fans_out = !page.next_token.empty() && has_big_folders(folder, page);
      const std::string last_key(fans_out ? key_of(page.objects.back()) : "");
      select(root, folder, std::move(page.objects));
      if (fans_out) return walk_one_level(root, {folder.url, folder.state, last_key});
    } while (!request.token.empty());
  }

  void walk_one_level(Root& root, const Folder& folder) {
    ListRequest request{.prefix = narrowed(root, folder), .one_level = true};
    do {
      ListPage page = client_.list(request);
      request.token = page.next_token;
      Found found;
      for (const std::string& key : page.folders) {
        const bool is_begun = folder.after_key.starts_with(key);
        if (key < folder.after_key && !is_begun) continue;
        const S3Url url{folder.url.bucket, key};
        std::string path = url.text();
        path.pop_back();
        const Glob::State state = selection_.enter_folder(root.glob, folder.state, path, found);
        if (state != 0) start_walk(root, {url, state, is_begun ? folder.after_key : ""});
      }
      keep(root, std::move(found));
      select(root, folder, std::move(page.objects));
    } while (!request.token.empty());
  }

  static S3Url narrowed(const Root& root, const Folder& folder) {
    return {folder.url.bucket,
            folder.url.key + std::string(root.glob.required_prefix(folder.state))};
  }

  static bool has_big_folders(const Folder& folder, const ListPage& page) {
    // Directory buckets list in no order, so only their own token can resume a listing.
    if (!std::ranges::is_sorted(page.objects, {}, &FileEntry::path)) return false;
    std::set<std::string_view> folders;
    for (const FileEntry& object : page.objects) {
      const std::string_view key = key_of(object);
      const std::size_t slash = key.find('/', folder.url.key.size());
      folders.insert(key.substr(0, slash));
    }
    return !folders.empty() && folders.size() <= most_folders_per_page;
  }

  void select(Root& root, const Folder& folder, std::vector<FileEntry> objects) {
    const std::size_t below = folder.url.text().size();
    Found found;
    for (FileEntry& object : objects) {
      const std::string& path = object.path;
      Glob::State state = folder.state;
      for (std::size_t slash = path.find('/', below); slash != npos && state != 0;
           slash = path.find('/', slash + 1)) {
        state = selection_.enter_folder(root.glob, state, path.substr(0, slash), found);
      }
      // A key that ends in a slash only marks a folder.
      if (state == 0 || path.ends_with('/')) continue;
      if (selection_.takes_file(root.glob, state, path, found)) {
        found.files.push_back(std::move(object));
      }
    }
    keep(root, std::move(found));
  }

  const Selection& selection_;
  S3Client& client_;
  std::mutex mutex_;
  Found found_;
  RequestThreads threads_;
};

/// Hadoop's older drivers and Azure gateways mark the folder `a/` by an empty object `a`.
void skip_folder_markers(Found& found) {
  std::ranges::sort(found.files, {}, &FileEntry::path);
  std::set<std::string> markers;
  for (const FileEntry& object : found.files) {
    if (object.size > 0 || object.version.empty()) continue;
    const std::string folder = object.path + '/';
    const auto next = std::ranges::lower_bound(found.files, folder, {}, &FileEntry::path);
    if (next != found.files.end() && next->path.starts_with(folder)) markers.insert(object.path);
  }
  std::erase_if(found.files, [&](const FileEntry& it) { return markers.contains(it.path); });
  for (const std::string& path : markers) found.skipped.push_back({path, hidden_or_marker});
}

}  // namespace

Found list_s3(std::span<const GivenPath> urls, const Selection& selection, S3Client& client) {
  std::vector<Root> roots;
  roots.reserve(urls.size());
  for (const GivenPath& url : urls) roots.push_back({S3Url::parse(url.text), url.from_list});
  std::ranges::sort(roots, {}, &Root::url);
  Found found = Lister(selection, client).run(roots);
  skip_folder_markers(found);
  return found;
}

}  // namespace finetooth
