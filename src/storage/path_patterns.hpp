#pragma once

#include <string>
#include <vector>

#include "storage/glob.hpp"

namespace finetooth {

/// Globs that pick among files. One that starts with a slash matches from the root, and any other
/// from any folder of the path on. An accent matches however it is saved.
class PathPatterns {
 public:
  explicit PathPatterns(const std::vector<std::string>& patterns);

  bool match(const std::string& path) const;

 private:
  std::vector<Glob> anywhere_;
  std::vector<Glob> from_root_;
  std::string working_folder_;
};

}  // namespace finetooth
