#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace finetooth {

/// The deepest folder that holds two paths, and so all that sort between them. Ends in a slash.
std::string common_folder(std::string_view first, std::string_view last);

/// Those named key=value.
std::vector<std::string_view> hive_folders_of(std::string_view path);

/// The key=value folders of the path; with none, its folder below the common one.
std::string partition_of(std::string_view path, std::string_view common_folder);

}  // namespace finetooth
