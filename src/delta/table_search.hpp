// Where tables may lie, judging by what a listing came upon.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "storage/selection.hpp"

namespace finetooth {

/// The folders of a path, deepest first, each ending in a slash. The working folder is "".
std::vector<std::string_view> folders_above(std::string_view path);

/// What the listing's folders and globs ask for, whether it exists or not.
class SearchScope {
 public:
  explicit SearchScope(const std::vector<Search>& searches);

  bool covers(std::string_view path) const;

 private:
  std::multimap<std::string, Glob, std::less<>> globs_;
};

/// A listed folder as part of a table: `folder` + NAME is the table's file `below` + NAME.
struct TableView {
  std::string folder;
  std::string below;

  auto operator<=>(const TableView&) const = default;
};

struct TableCandidate {
  std::vector<TableView> views;
  /// The listing passed the log's folder.
  bool has_log = false;
  /// Only files that were named outright lead to it.
  bool is_incidental = true;
};

/// By the table's folder. Looks above a PATH only through `key=value` folders, so that a plain
/// folder on S3 costs no request, and above a file named outright only on disk.
std::map<std::string, TableCandidate> delta_candidates(const Found& found);

/// One line for the Iceberg tables among the files, and one for the Hudi tables.
std::vector<std::string> notes_on_other_formats(const Found& found);

/// A folder as messages spell it.
std::string folder_name(std::string_view folder);

}  // namespace finetooth
