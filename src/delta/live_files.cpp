#include "delta/live_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_set>

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "delta/snapshot.hpp"
#include "delta/table_search.hpp"
#include "storage/s3_url.hpp"

namespace finetooth {
namespace {

constexpr const char* not_live = "not live in its Delta table";
constexpr const char* log_unreadable = "in a Delta table whose log cannot be read";

struct DeltaTable {
  std::vector<TableView> views;
  /// Nothing if the log cannot be read.
  std::optional<Snapshot> snapshot;
  /// The keys of the snapshot's files that are audited.
  std::unordered_set<std::string_view> taken;
  /// Files that it no longer has, but that are audited because they were named.
  std::size_t dead_but_named = 0;
};

std::string log_folder(const std::string& root) { return root + std::string(delta_log_name) + '/'; }

std::vector<FileEntry> files_directly_in(const std::string& folder, const Listing& listing) {
  std::vector<FileEntry> files;
  for (auto file = std::ranges::lower_bound(listing.files, folder, {}, &FileEntry::path);
       file != listing.files.end() && file->path.starts_with(folder); ++file) {
    const std::string_view name = std::string_view(file->path).substr(folder.size());
    if (!name.empty() && name.find('/') == name.npos) files.push_back(*file);
  }
  return files;
}

/// One spelling for each folder, so that a table is read once however it was reached.
std::string identity_of(const std::string& root) {
  std::error_code absent;
  const std::filesystem::path real =
      is_url(root) ? "" : std::filesystem::canonical(root + '.', absent);
  return real.empty() ? root : real.string();
}

class LiveFileFilter {
 public:
  LiveFileFilter(Found& found, Storage& storage, Runtime& runtime)
      : found_(found), storage_(storage), runtime_(runtime), scope_(found.searches) {}

  TableFacts run(const InputOptions& inputs) && {
    facts_.notes = notes_on_other_formats(found_);
    read_logs();
    if (!tables_.empty()) {
      skip_dead_files(inputs.paths);
      add_unlisted_files(inputs.exclude);
      describe_tables();
    }
    return std::move(facts_);
  }

 private:
  void read_logs() {
    std::map<std::string, std::pair<std::string, TableCandidate>> candidates;
    for (const auto& [root, candidate] : delta_candidates(found_)) {
      TableCandidate& known =
          candidates.try_emplace(identity_of(root), root, TableCandidate()).first->second.second;
      known.has_log |= candidate.has_log;
      known.is_incidental &= candidate.is_incidental;
      known.views.insert(known.views.end(), candidate.views.begin(), candidate.views.end());
    }
    std::vector<std::string> folders;
    folders.reserve(candidates.size());
    for (const auto& [identity, entry] : candidates) folders.push_back(log_folder(entry.first));
    const Listing logs = storage_.look_up(std::move(folders)).into_listing();
    for (auto& [identity, entry] : candidates) read_log(entry.first, std::move(entry.second), logs);
  }

  void read_log(const std::string& root, TableCandidate candidate, const Listing& logs) {
    const std::string mention = ' ' + printable(folder_name(log_folder(root)));
    const auto failure = std::ranges::find_if(
        logs.failures, [&](const std::string& line) { return line.find(mention) != line.npos; });
    if (failure != logs.failures.end() && !candidate.has_log) {
      // The right to list a partition does not include the right to list beside it.
      facts_.notes.push_back(fmt::format("{} is taken for a plain folder, not a Delta table: {}",
                                         folder_name(root), *failure));
      return;
    }
    std::optional<Snapshot> snapshot;
    try {
      if (failure != logs.failures.end()) fail(ErrorKind::denied, "{}", *failure);
      const LogSegment segment = newest_segment(files_directly_in(log_folder(root), logs));
      if (segment.version < 0 && !candidate.has_log) return;
      if (segment.version < 0) fail(ErrorKind::empty, "it holds no commit");
      snapshot = read_snapshot(root, segment, storage_, runtime_);
    } catch (const Error& error) {
      if (!error.concerns_one_file()) throw;
      // The files are audited whatever the log says.
      if (candidate.is_incidental) return;
      found_.failures.push_back(printable(
          fmt::format("cannot read the Delta log of {}: {}; --all-files audits without the log",
                      folder_name(root), error.what())));
    }
    tables_[root] = {std::move(candidate.views), std::move(snapshot)};
  }

  void skip_dead_files(const std::vector<std::string>& given) {
    std::map<std::string_view, std::pair<DeltaTable*, const TableView*>> by_folder;
    for (auto& [root, table] : tables_) {
      for (const TableView& view : table.views) {
        // Of a table within a table, the inner one counts.
        auto& known = by_folder.try_emplace(view.folder, &table, &view).first->second;
        if (view.below.size() < known.second->below.size()) known = {&table, &view};
      }
    }
    std::set<std::filesystem::path> named;
    for (const std::filesystem::path path : given) named.insert(path.lexically_normal());

    const auto reason_to_skip = [&](std::string_view path) -> const char* {
      if (path.starts_with("./")) path.remove_prefix(2);
      for (const std::string_view folder : folders_above(path)) {
        const auto inside = by_folder.find(folder);
        if (inside == by_folder.end()) continue;
        const auto [table, view] = inside->second;
        if (table->snapshot) {
          const auto& live = table->snapshot->files;
          const auto file = live.find(view->below + std::string(path.substr(folder.size())));
          if (file != live.end()) {
            table->taken.insert(file->first);
            return nullptr;
          }
        }
        if (!scope_.covers(path) ||
            named.contains(std::filesystem::path(path).lexically_normal())) {
          table->dead_but_named += !path.substr(folder.size()).starts_with(delta_log_name);
          return nullptr;
        }
        return table->snapshot ? not_live : log_unreadable;
      }
      return nullptr;
    };
    std::erase_if(found_.files, [&](const FileEntry& file) {
      runtime_.throw_if_cancelled();
      const char* const reason = reason_to_skip(file.path);
      if (reason != nullptr) found_.skipped.push_back({file.path, reason});
      return reason != nullptr;
    });
  }

  /// The path by which the listing would have come upon a table's file; empty if by none.
  std::string sought_path(const DeltaTable& table, const std::string& name) const {
    const bool lies_elsewhere = name.starts_with('/') || is_url(name);
    for (const auto& [folder, below] : table.views) {
      if (lies_elsewhere) {
        if (below.empty() && scope_.covers(folder + std::string(last_name_of(name)))) return name;
      } else if (name.starts_with(below)) {
        if (std::string path = folder + name.substr(below.size()); scope_.covers(path)) return path;
      }
    }
    return "";
  }

  /// Such a file is missing, newer than the listing, oddly named, or in another table's folder.
  void add_unlisted_files(const std::vector<std::string>& exclude) {
    const Selection selection(exclude, {});
    std::vector<std::string> paths;
    for (auto& [root, table] : tables_) {
      if (!table.snapshot) continue;
      for (const auto& [name, deleted] : table.snapshot->files) {
        if (table.taken.contains(name)) continue;
        std::string path = sought_path(table, name);
        if (Found ignored; path.empty() || !selection.takes_named(path, ignored)) continue;
        table.taken.insert(name);
        paths.push_back(std::move(path));
      }
    }
    if (paths.empty()) return;
    Found unlisted = storage_.look_up(std::move(paths));
    // A local file may be listed already, by way of a link or another spelling of its folder.
    std::unordered_set<std::string_view> listed;
    for (const FileEntry& file : found_.files) {
      if (!is_url(file.path) && !file.version.empty()) listed.insert(file.version);
    }
    std::erase_if(unlisted.files, [&](const FileEntry& it) { return listed.contains(it.version); });
    found_.absorb(std::move(unlisted));
  }

  void describe_tables() {
    constexpr std::size_t most_described = 3;
    std::size_t count = 0, files_with_deletions = 0;
    for (const auto& [root, table] : tables_) {
      if (!table.snapshot) continue;
      for (const auto& [name, deleted] : table.snapshot->files) {
        if (deleted.rows == 0 || !table.taken.contains(name)) continue;
        facts_.deleted_rows += deleted.rows;
        ++files_with_deletions;
      }
      if (table.dead_but_named > 0) {
        facts_.notes.push_back(fmt::format(
            "{} is a Delta table, and version {} no longer has {} of the files named outright: "
            "rows "
            "may count twice. Give the folder, or quote the glob, to audit only live files",
            folder_name(root), table.snapshot->version, with_commas(table.dead_but_named)));
        continue;
      }
      if (++count > most_described && !table.snapshot->is_catalog_managed) continue;
      facts_.notes.push_back(fmt::format(
          "{} is a Delta table: only the live files of version {} are included{}",
          folder_name(root), table.snapshot->version,
          table.snapshot->is_catalog_managed ? ", though its catalog may hold newer commits" : ""));
    }
    if (count > most_described) {
      facts_.notes.push_back(fmt::format("The same holds for all {} Delta tables", count));
    }
    if (facts_.deleted_rows > 0) {
      facts_.notes.push_back(
          fmt::format("Deletion vectors hide {} in {} from queries; the metrics include them",
                      counted(facts_.deleted_rows, "row"), counted(files_with_deletions, "file")));
    }
  }

  Found& found_;
  Storage& storage_;
  Runtime& runtime_;
  SearchScope scope_;
  std::map<std::string, DeltaTable> tables_;
  TableFacts facts_;
};

}  // namespace

TableFacts keep_live_files(Found& found, const InputOptions& inputs, Storage& storage,
                           Runtime& runtime) {
  return LiveFileFilter(found, storage, runtime).run(inputs);
}

}  // namespace finetooth
