#include "audit/file_groups.hpp"

#include <algorithm>
#include <set>

#include "audit/partition.hpp"
#include "base/fail.hpp"
#include "base/near_matches.hpp"

namespace finetooth {
namespace {

/// Of a key that comes twice, the deeper.
std::map<std::string_view, std::string_view> hive_keys_of(std::string_view path) {
  std::map<std::string_view, std::string_view> values;
  for (const std::string_view folder : hive_folders_of(path)) {
    const std::size_t equals = folder.find('=');
    values[folder.substr(0, equals)] = folder.substr(equals + 1);
  }
  return values;
}

}  // namespace

FileGroups::FileGroups(std::vector<std::string> keys, std::span<const FileEntry> files) {
  for (std::string& key : keys) {
    if (std::ranges::find(keys_, key) == keys_.end()) keys_.push_back(std::move(key));
  }
  if (keys_.empty()) return;
  for (const FileEntry& file : files) {
    Group& group = groups_[values_of(file.path)];
    ++group.files_to_come;
    group_of_file_.push_back(&group);
  }
  check_keys(files);
}

void FileGroups::check_keys(std::span<const FileEntry> files) const {
  for (std::size_t i = 0; i < keys_.size() && !files.empty(); ++i) {
    if (std::ranges::any_of(groups_, [&](auto& group) { return group.first[i].has_value(); }))
      continue;
    std::set<std::string> known{"partition"};
    for (const FileEntry& file : files) {
      for (const auto& [key, value] : hive_keys_of(file.path)) known.emplace(key);
    }
    fail(ErrorKind::usage, "--by {0}: no path has a folder {0}=…; {1}", keys_[i],
         suggest_from({known.begin(), known.end()}, keys_[i]));
  }
}

FileGroups::Values FileGroups::values_of(std::string_view path) const {
  const auto hive_keys = hive_keys_of(path);
  Values values;
  for (const std::string& key : keys_) {
    std::optional<std::string>& value = values.emplace_back();
    if (key == "partition") {
      value = partition_of(path, "");
    } else if (const auto found = hive_keys.find(key); found != hive_keys.end()) {
      value = found->second;
    }
  }
  return values;
}

void FileGroups::add(std::size_t index, const ScannedFile& file) {
  if (keys_.empty()) return;
  Group& group = *group_of_file_[index];
  const std::scoped_lock lock(group.mutex);
  for (std::size_t i = 0; i < file.sketches.size(); ++i) {
    group.sketches[file.profile.field_of(file.profile.columns[i]).name].merge(file.sketches[i]);
  }
  if (--group.files_to_come > 0) return;
  group.estimates.reserve(group.sketches.size());
  for (const auto& [name, sketch] : group.sketches)
    group.estimates.emplace_back(name, sketch.estimate());
  group.sketches.clear();
}

std::uint64_t FileGroups::distinct(const Values& group, const std::string& column) const {
  const auto& estimates = groups_.at(group).estimates;
  return std::ranges::lower_bound(estimates, std::pair(column, std::uint64_t{0}))->second;
}

}  // namespace finetooth
