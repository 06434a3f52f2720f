// A backtracking matcher, as Python's is, so that lookarounds and the choice among matches agree.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace finetooth::expression {

/// In PCRE2's syntax, on bytes. It holds its latest match, so each thread needs its own.
class Pattern {
 public:
  /// Throws a usage error.
  explicit Pattern(const std::string& source);
  ~Pattern();

  enum class Outcome : std::uint8_t { found, absent, gave_up };
  Outcome search(std::string_view text, std::size_t from = 0);

  /// Not counting group 0, the whole match.
  std::size_t group_count() const { return group_count_; }
  bool took_part(std::size_t group) const { return group < set_ && begin(group) != SIZE_MAX; }
  std::size_t begin(std::size_t group = 0) const { return offsets_[2 * group]; }
  std::size_t end(std::size_t group = 0) const { return offsets_[2 * group + 1]; }

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
  const std::size_t* offsets_;
  std::uint32_t group_count_ = 0;
  std::size_t set_ = 0;
};

}  // namespace finetooth::expression
