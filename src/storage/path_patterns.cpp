#include "storage/path_patterns.hpp"

#include <algorithm>
#include <filesystem>

#include "base/spelling.hpp"

namespace finetooth {
namespace {

bool match_any(const std::vector<Glob>& globs, std::string_view path) {
  return std::ranges::any_of(globs, [&](const Glob& glob) {
    return glob.matches(path) || (!is_all_ascii(path) && glob.matches(composed(path)));
  });
}

}  // namespace

PathPatterns::PathPatterns(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    // An unset shell variable must not match everything.
    if (names_in(pattern).empty()) continue;
    const bool is_absolute = pattern.starts_with('/');
    std::vector<Glob>& globs = is_absolute ? from_root_ : anywhere_;
    const std::string whole = is_absolute ? pattern : "**/" + pattern;
    globs.emplace_back(whole);
    if (const std::string other = composed(whole); other != whole) globs.emplace_back(other);
  }
  if (std::error_code ignored; !from_root_.empty()) {
    working_folder_ = std::filesystem::current_path(ignored).string() + '/';
  }
}

bool PathPatterns::match(const std::string& path) const {
  if (match_any(anywhere_, path)) return true;
  return !from_root_.empty() &&
         match_any(from_root_, path.starts_with('/') ? path : working_folder_ + path);
}

}  // namespace finetooth
