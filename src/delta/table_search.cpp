#include "delta/table_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/printable.hpp"
#include "delta/snapshot.hpp"
#include "storage/s3_url.hpp"

namespace finetooth {
namespace {

std::string_view own_name(std::string_view folder) {
  return folder.empty() ? folder : last_name_of(folder.substr(0, folder.size() - 1));
}

std::string_view parent_of(std::string_view folder) {
  return folder_of(folder.substr(0, folder.size() - 1));
}

bool is_partition(std::string_view folder) {
  return own_name(folder).find('=') != std::string_view::npos;
}

void add_folders_above(const std::string& folder, std::map<std::string, TableCandidate>& tables) {
  std::string root = folder, below;
  while (true) {
    if (std::error_code unknown; !is_url(root) && (root.empty() || own_name(root) == "..")) {
      root = std::filesystem::canonical(folder_name(root), unknown) / "";
    }
    if (!is_partition(root)) return;
    below.insert(0, root.substr(parent_of(root).size()));
    root.resize(parent_of(root).size());
    tables[root].views.push_back({folder, below});
  }
}

/// A shell that expands `table/*.parquet` names the files of old versions too.
void add_tables_of_named_files(const Found& found, std::map<std::string, TableCandidate>& tables) {
  const SearchScope scope(found.searches);
  std::set<std::string_view> folders;
  std::map<std::string, TableCandidate> near;
  for (const FileEntry& file : found.files) {
    const std::string_view folder = folder_of(file.path);
    if (is_url(folder) || !folders.insert(folder).second || scope.covers(file.path)) continue;
    const std::string own(folder.starts_with("./") ? folder.substr(2) : folder);
    near[own].views.push_back({own});
    add_folders_above(own, near);
  }
  for (const auto& [root, table] : near) {
    std::error_code absent;
    if (!std::filesystem::is_directory(root + std::string(delta_log_name), absent)) continue;
    std::ranges::copy(table.views, std::back_inserter(tables[root].views));
  }
}

std::string note_on(const char* format, const std::set<std::string_view>& tables) {
  return fmt::format(
      "{}{} {} table: files of old snapshots are included. --files-from takes a list of the live "
      "ones",
      folder_name(*tables.begin()),
      tables.size() > 1 ? " and " + counted(tables.size() - 1, "other folder") + " each hold"
                        : " holds",
      format);
}

}  // namespace

std::vector<std::string_view> folders_above(std::string_view path) {
  std::vector<std::string_view> folders{folder_of(path)};
  const auto is_top = [](std::string_view folder) {
    return folder.empty() || folder == "/" || folder == "s3://" || own_name(folder) == "..";
  };
  while (!is_top(folders.back())) folders.push_back(parent_of(folders.back()));
  return folders;
}

SearchScope::SearchScope(const std::vector<Search>& searches) {
  for (const Search& search : searches) globs_.emplace(search.folder, search.glob);
}

bool SearchScope::covers(std::string_view path) const {
  for (const std::string_view folder : folders_above(path)) {
    for (auto [search, end] = globs_.equal_range(folder); search != end; ++search) {
      if (search->second.matches(path.substr(folder.size()))) return true;
    }
  }
  return false;
}

std::map<std::string, TableCandidate> delta_candidates(const Found& found) {
  std::map<std::string, TableCandidate> tables;
  const auto add_whole = [&](std::string_view root) -> TableCandidate& {
    TableCandidate& table = tables[std::string(root)];
    table.views.push_back({std::string(root)});
    return table;
  };
  for (const SkippedName& name : found.skipped) {
    if (last_name_of(name.path) == delta_log_name && name.reason.ends_with("folder")) {
      add_whole(folder_of(name.path)).has_log = true;
    }
  }

  // A glob can reach a table's files without passing its log, unless it takes all folders.
  std::vector<Search> narrow_globs;
  for (const Search& search : found.searches) {
    add_folders_above(search.folder, tables);
    if (search.glob.empty() || search.glob.starts_with("**/")) continue;
    add_whole(search.folder);
    narrow_globs.push_back(search);
  }
  if (!narrow_globs.empty()) {
    const SearchScope scope(narrow_globs);
    std::set<std::string_view> roots;
    for (const FileEntry& file : found.files) {
      std::string_view root = folder_of(file.path);
      while (is_partition(root)) root = parent_of(root);
      if (!roots.contains(root) && scope.covers(file.path)) add_whole(*roots.insert(root).first);
    }
  }

  for (auto& [root, table] : tables) table.is_incidental = false;
  add_tables_of_named_files(found, tables);

  for (auto& [root, table] : tables) {
    std::ranges::sort(table.views);
    table.views.erase(std::ranges::unique(table.views).begin(), table.views.end());
  }
  return tables;
}

std::vector<std::string> notes_on_other_formats(const Found& found) {
  std::set<std::string_view> iceberg, hudi;
  for (const SkippedName& skipped : found.skipped) {
    const std::string_view folder = folder_of(skipped.path), name = last_name_of(skipped.path);
    if (name == ".hoodie") hudi.insert(folder);
    if (own_name(folder) == "metadata" && name.find(".metadata.json") != name.npos) {
      iceberg.insert(parent_of(folder));
    }
  }
  std::vector<std::string> notes;
  if (!iceberg.empty()) notes.push_back(note_on("an Iceberg", iceberg));
  if (!hudi.empty()) notes.push_back(note_on("a Hudi", hudi));
  return notes;
}

std::string folder_name(std::string_view folder) {
  if (folder.size() > 1) folder.remove_suffix(1);
  return folder.empty() ? "." : std::string(folder);
}

}  // namespace finetooth
