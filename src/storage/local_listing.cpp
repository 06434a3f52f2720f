#include "storage/local_listing.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "storage/local_file.hpp"

namespace finetooth {
namespace {

constexpr std::size_t names_per_task = 512;

bool exists(const std::string& path) {
  struct stat status{};
  return ::lstat(path.c_str(), &status) == 0;
}

/// The working folder is "". A path that would read as an option or a home folder gains "./".
std::string join(const std::string& folder, std::string_view name) {
  std::string path;
  path.reserve(folder.size() + name.size() + 2);
  path = folder;
  if (folder.empty() && (name.starts_with('-') || name == "~")) path = "./";
  if (!folder.empty() && !folder.ends_with('/')) path += '/';
  return path.append(name);
}

std::string or_dot(const std::string& path) { return path.empty() ? "." : path; }

/// One spelling for each path. ".." stays, because it may follow a link.
std::string normalised(std::string text) {
  if (text.starts_with("file:///")) text.erase(0, std::string_view("file://").size());
  // No shell has expanded a quoted glob or a line of a list.
  if (const char* home = std::getenv("HOME"); home != nullptr && text.starts_with("~/")) {
    text.replace(0, 1, home);
  }
  std::string path = text.starts_with('/') ? "/" : "";
  for (const std::string_view name : names_in(text)) path = join(path, name);
  return path;
}

std::string real_path(const std::string& path) {
  const std::unique_ptr<char, void (*)(void*)> real(::realpath(path.c_str(), nullptr), std::free);
  return real ? real.get() : path;
}

int links_in(const std::string& path) {
  int links = 0;
  std::string start = path.starts_with('/') ? "/" : "";
  for (const std::string_view name : names_in(path)) {
    start = join(start, name);
    struct stat status{};
    if (::lstat(start.c_str(), &status) == 0 && S_ISLNK(status.st_mode)) ++links;
  }
  return links;
}

/// Keeps one path of each file: that with the fewest links, then the first by name.
void drop_other_paths(std::vector<FileEntry>& files) {
  std::vector<std::pair<std::size_t, std::size_t>> by_inode;
  by_inode.reserve(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].version.empty()) continue;
    by_inode.emplace_back(std::hash<std::string_view>()(inode_of(files[i])), i);
  }
  std::ranges::sort(by_inode);

  // Equal inodes only nominate: hard links and files of other devices have them too.
  std::vector<std::pair<std::string, std::size_t>> by_real_path;
  for (std::size_t i = 0; i < by_inode.size(); ++i) {
    const auto [inode, index] = by_inode[i];
    if ((i > 0 && by_inode[i - 1].first == inode) ||
        (i + 1 < by_inode.size() && by_inode[i + 1].first == inode)) {
      by_real_path.emplace_back(real_path(files[index].path), index);
    }
  }
  std::ranges::sort(by_real_path);
  for (std::size_t i = 1; i < by_real_path.size(); ++i) {
    if (by_real_path[i].first != by_real_path[i - 1].first) continue;
    FileEntry& earlier = files[by_real_path[i - 1].second];
    FileEntry& kept = files[by_real_path[i].second];
    if (earlier.path != kept.path && std::pair(links_in(earlier.path), earlier.path) <
                                         std::pair(links_in(kept.path), kept.path)) {
      std::swap(earlier, kept);
    }
    earlier.path.clear();
  }
  std::erase_if(files, [](const FileEntry& file) { return file.path.empty(); });
}

struct Folder {
  std::string path;
  Glob::State state = 0;
  bool is_link = false;
  std::pair<dev_t, ino_t> identity;
};

/// What one task found, and the folders that it leaves for later.
struct Harvest {
  Found found;
  std::vector<Folder> folders;

  void absorb(Harvest&& other) {
    found.absorb(std::move(other.found));
    std::ranges::move(other.folders, std::back_inserter(folders));
  }
};

/// Calls visit(index, harvest) for each index, in parallel, and keeps the results in order.
template <class Visit>
Harvest gather(Runtime& runtime, std::size_t count, std::size_t per_task, const Visit& visit) {
  std::vector<Harvest> parts((count + per_task - 1) / per_task);
  runtime.pool().for_each_index(parts.size(), [&](std::size_t part) {
    for (std::size_t i = part * per_task; i < std::min(count, (part + 1) * per_task); ++i) {
      runtime.throw_if_cancelled();
      visit(i, parts[part]);
    }
  });
  Harvest all;
  for (Harvest& part : parts) all.absorb(std::move(part));
  return all;
}

void note_failure(const std::string& folder, Found& found) {
  const std::string cause = errno_text();
  found.failures.push_back(fmt::format("cannot list {}: {}", printable(or_dot(folder)), cause));
}

class Walk {
 public:
  Walk(Glob glob, const Selection& selection, Runtime& runtime)
      : glob_(std::move(glob)), selection_(selection), runtime_(runtime) {}

  /// Level by level, and links last, so that the path by which a folder is entered is the most
  /// direct one and never depends on timing.
  Found below(std::vector<Folder> roots) const {
    std::vector<Folder> level;
    std::vector<Folder> links;
    const auto queue = [&](std::vector<Folder>& folders) {
      for (Folder& it : folders) (it.is_link ? links : level).push_back(std::move(it));
    };
    for (Folder& root : roots) root.state = glob_.start();
    queue(roots);
    Found found;
    std::set<std::pair<std::pair<dev_t, ino_t>, Glob::State>> entered;
    while (!level.empty() || !links.empty()) {
      if (level.empty()) level.swap(links);
      std::ranges::sort(level, {}, &Folder::path);
      std::vector<Folder> fresh;
      for (Folder& folder : level) {
        if (entered.emplace(folder.identity, folder.state).second) {
          fresh.push_back(std::move(folder));
        }
      }
      Harvest harvest = gather(runtime_, fresh.size(), 1,
                               [&](std::size_t i, Harvest& into) { read_folder(fresh[i], into); });
      found.absorb(std::move(harvest.found));
      level.clear();
      queue(harvest.folders);
    }
    return found;
  }

 private:
  struct Name {
    std::string text;
    unsigned char type = DT_UNKNOWN;
  };

  void read_folder(const Folder& folder, Harvest& harvest) const {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(or_dot(folder.path).c_str()),
                                                     ::closedir);
    if (!stream) return note_failure(folder.path, harvest.found);
    std::vector<Name> names;
    while (true) {
      runtime_.throw_if_cancelled();
      errno = 0;
      const dirent* entry = ::readdir(stream.get());
      if (entry == nullptr) break;
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.push_back({std::string(name), entry->d_type});
    }
    if (errno != 0) note_failure(folder.path, harvest.found);
    std::ranges::sort(names, {}, &Name::text);
    harvest.absorb(
        gather(runtime_, names.size(), names_per_task, [&](std::size_t i, Harvest& into) {
          visit(folder, ::dirfd(stream.get()), names[i], into);
        }));
  }

  void visit(const Folder& parent, int parent_descriptor, const Name& name,
             Harvest& harvest) const {
    std::string path = join(parent.path, name.text);
    Found& found = harvest.found;
    const auto is_taken = [&] { return selection_.takes_file(glob_, parent.state, path, found); };
    // A regular file that is skipped by its name costs no system call.
    if (name.type == DT_REG && !is_taken()) return;

    struct stat status{};
    int result = ::fstatat(parent_descriptor, name.text.c_str(), &status, AT_SYMLINK_NOFOLLOW);
    const bool is_link = result == 0 && S_ISLNK(status.st_mode);
    if (is_link) result = ::fstatat(parent_descriptor, name.text.c_str(), &status, 0);
    const int error = result == 0 ? 0 : errno;

    if (error == 0 ? S_ISDIR(status.st_mode) : name.type == DT_DIR) {
      const Glob::State state = selection_.enter_folder(glob_, parent.state, path, found);
      if (state == 0) return;
      errno = error;
      if (error != 0) return note_failure(path, found);
      harvest.folders.push_back({std::move(path), state, is_link, {status.st_dev, status.st_ino}});
    } else if (name.type != DT_REG && !is_taken()) {
      return;
    } else if (error == ELOOP || (is_link && error == ENOENT && !has_ending(name.text))) {
      // Such as `latest`. A broken link that is named like a data file is missing data.
      found.skipped.push_back({std::move(path), "broken link"});
    } else if (error != 0) {
      found.files.push_back({.path = std::move(path)});
    } else if (S_ISREG(status.st_mode)) {
      found.files.push_back(local_entry(std::move(path), status));
    } else {
      found.skipped.push_back({std::move(path), "pipe or device"});
    }
  }

  static bool has_ending(std::string_view name) { return name.find('.') != std::string::npos; }

  Glob glob_;
  const Selection& selection_;
  Runtime& runtime_;
};

Found expand_glob(const std::string& pattern, const Selection& selection, Runtime& runtime) {
  // Folders that exist are taken literally, whatever their names hold.
  std::size_t rest = pattern.starts_with('/') ? 1 : 0;
  Folder base{.path = pattern.substr(0, rest)};
  for (std::size_t slash = 0; (slash = pattern.find('/', rest)) != std::string::npos;) {
    if (!exists(pattern.substr(0, slash))) break;
    base.path = pattern.substr(0, slash);
    rest = slash + 1;
  }
  Found found = Walk(Glob(pattern.substr(rest)), selection, runtime).below({base});
  found.searches.push_back({pattern.substr(0, rest), pattern.substr(rest)});
  return found;
}

void resolve(const GivenPath& given, const Selection& selection, Runtime& runtime,
             Harvest& harvest) {
  if (given.text.empty()) fail(ErrorKind::usage, "a PATH is empty");
  std::string path = normalised(given.text);
  Found& found = harvest.found;
  if (struct stat status{}; ::stat(or_dot(path).c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) {
      found.searches.push_back({join(path, "")});
      const bool is_link = links_in(path) > 0;
      harvest.folders.push_back({std::move(path), 0, is_link, {status.st_dev, status.st_ino}});
    } else if (selection.takes_named(path, found)) {
      found.files.push_back(local_entry(std::move(path), status));
    }
    return;
  }
  const bool is_denied = errno == EACCES;
  const std::string cause = errno_text();
  const bool is_glob = find_wildcard(path) != std::string::npos && !exists(path);
  if (is_glob) {
    Found matches = expand_glob(path, selection, runtime);
    if (!matches.files.empty() || !matches.skipped.empty() || !matches.failures.empty()) {
      return found.absorb(std::move(matches));
    }
  }
  if (given.from_list || is_denied) {
    if (selection.takes_named(path, found)) found.files.push_back({.path = std::move(path)});
    return;
  }
  if (is_glob) fail(ErrorKind::not_found, "no file matches {}", printable(given.text));
  fail(ErrorKind::not_found, "cannot read {}: {}", printable(given.text), cause);
}

}  // namespace

Found list_local(std::span<const GivenPath> paths, const Selection& selection, Runtime& runtime) {
  Harvest given = gather(runtime, paths.size(), names_per_task, [&](std::size_t i, Harvest& into) {
    resolve(paths[i], selection, runtime, into);
  });
  given.found.absorb(Walk(Glob(), selection, runtime).below(std::move(given.folders)));
  drop_other_paths(given.found.files);
  return std::move(given.found);
}

const FileEntry* find_local_file(std::span<const FileEntry> files, const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return nullptr;
  const FileEntry wanted = local_entry(path, status);
  const auto match = std::ranges::find_if(files, [&](const FileEntry& file) {
    // Any of these spares the others a system call. An entry may be old, or from another machine.
    const bool is_alike = inode_of(file) == inode_of(wanted) || file.size == wanted.size ||
                          last_name_of(file.path) == last_name_of(path);
    std::error_code absent;
    return is_alike && std::filesystem::equivalent(file.path, path, absent);
  });
  return match == files.end() ? nullptr : &*match;
}

void skip_own_outputs(Found& found, std::span<const std::string> outputs,
                      std::span<const GivenPath> paths) {
  for (const std::string& output : outputs) {
    const FileEntry* file = find_local_file(found.files, output);
    const auto names_it = [&](const GivenPath& it) { return normalised(it.text) == file->path; };
    if (file == nullptr || std::ranges::any_of(paths, names_it)) continue;
    found.skipped.push_back({file->path, "own report"});
    found.files.erase(found.files.begin() + (file - found.files.data()));
  }
}

}  // namespace finetooth
