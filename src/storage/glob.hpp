// Globs, matched one folder at a time so that a walk can stop where nothing can match.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace finetooth {

/// The names between slashes, without empty ones and ".".
std::vector<std::string_view> names_in(std::string_view path);

/// With its slash. Empty for a bare name.
inline std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

/// Where the first `*`, `?`, `[` or `{` stands, or npos.
std::size_t find_wildcard(std::string_view text);

/// `*`, `?`, `[a-z]` and `{a,b}` within a name; `**` for any number of folders. A glob that matches
/// a folder matches all below it, so the empty glob matches everything.
class Glob {
 public:
  /// Bit i is set if the next name may match part i. Zero: nothing further down can match.
  using State = std::uint64_t;

  Glob() = default;
  explicit Glob(std::string_view pattern);

  State start() const { return skip_empty_parts(1); }

  /// A `hidden` name is matched only by a part that spells its first character.
  State step(State state, std::string_view name, bool hidden = false) const;
  bool matched(State state) const { return (state >> parts_.size()) != 0; }
  bool matches(std::string_view path) const;

  /// Whether the last part matches this name and spells an ending, as `*.dat` does.
  bool spells_ending_of(std::string_view name) const;

  /// What the next name must start with.
  std::string_view required_prefix(State state) const;

  /// Whether folders at any depth may hold matches.
  bool is_recursive(State state) const;

 private:
  struct Part {
    std::string text;
    /// With the braces expanded.
    std::vector<std::string> alternatives;

    bool is_any_depth() const { return text == "**"; }
    bool matches(std::string_view name) const;
  };

  State skip_empty_parts(State state) const;

  std::vector<Part> parts_;
};

}  // namespace finetooth
