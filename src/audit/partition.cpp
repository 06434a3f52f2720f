#include "audit/partition.hpp"

#include <algorithm>

#include "storage/glob.hpp"

namespace finetooth {

std::string common_folder(std::string_view first, std::string_view last) {
  return std::string(folder_of({first.begin(), std::ranges::mismatch(first, last).in1}));
}

std::vector<std::string_view> hive_folders_of(std::string_view path) {
  std::vector<std::string_view> folders = names_in(folder_of(path));
  std::erase_if(folders, [](std::string_view folder) {
    return folder.starts_with('=') || folder.find('=') == folder.npos;
  });
  return folders;
}

std::string partition_of(std::string_view path, std::string_view common_folder) {
  std::string keys;
  for (const std::string_view folder : hive_folders_of(path)) (keys += folder) += '/';
  if (keys.empty()) keys = folder_of(path).substr(common_folder.size());
  if (keys.ends_with('/')) keys.pop_back();
  return keys;
}

}  // namespace finetooth
