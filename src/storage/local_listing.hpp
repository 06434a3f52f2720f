#pragma once

#include <span>

#include "storage/selection.hpp"

namespace finetooth {

/// Walks files, folders and globs on disk. A file with several paths keeps the most direct one.
Found list_local(std::span<const GivenPath> paths, const Selection& selection, Runtime& runtime);

/// The file that this local path leads to, by any link, or null.
const FileEntry* find_local_file(std::span<const FileEntry> files, const std::string& path);

/// Moves the files that `outputs` lead to among the skipped, unless they were named outright.
void skip_own_outputs(Found& found, std::span<const std::string> outputs,
                      std::span<const GivenPath> paths);

}  // namespace finetooth
