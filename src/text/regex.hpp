// Regular expressions in RE2's syntax, which never take more than linear time.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace finetooth {

/// Thread-safe, but threads that share one wait for each other.
class Regex {
 public:
  /// Throws a usage error that names `origin`, the option that the pattern came from.
  Regex(const std::string& pattern, std::string_view origin, bool ignore_case = false,
        bool literal = false);
  Regex(Regex&&) noexcept;
  Regex& operator=(Regex&&) noexcept;
  ~Regex();

  bool is_in(std::string_view text) const;

  /// One for each group, in order; empty for a group with no name.
  std::vector<std::string> group_names() const;

  /// Sets the whole match and then each group. One that took no part has a null pointer.
  bool search(std::string_view text, std::span<std::string_view> groups) const;

  const re2::RE2& compiled() const { return *compiled_; }

 private:
  std::unique_ptr<re2::RE2> compiled_;
};

}  // namespace finetooth
