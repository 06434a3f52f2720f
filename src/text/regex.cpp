#include "text/regex.hpp"

#include <re2/re2.h>

#include "base/fail.hpp"

namespace finetooth {

Regex::Regex(const std::string& pattern, std::string_view origin, bool ignore_case, bool literal) {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(!ignore_case);
  options.set_literal(literal);
  // Enough for the longest argument that Linux passes, as a list of alternatives.
  options.set_max_mem(64 << 20);
  compiled_ = std::make_unique<RE2>(pattern, options);
  if (compiled_->ok()) return;
  const std::string& culprit = compiled_->error_arg();
  const std::size_t at = culprit.empty() ? std::string::npos : pattern.find(culprit);
  fail(ErrorKind::usage, "{} '{}' is not a valid regex{}: {}", origin, pattern,
       at == std::string::npos ? "" : ", from character " + std::to_string(at + 1),
       compiled_->error());
}

Regex::Regex(Regex&&) noexcept = default;
Regex& Regex::operator=(Regex&&) noexcept = default;
Regex::~Regex() = default;

bool Regex::is_in(std::string_view text) const { return search(text, {}); }

std::vector<std::string> Regex::group_names() const {
  std::vector<std::string> names(compiled_->NumberOfCapturingGroups());
  for (const auto& [number, name] : compiled_->CapturingGroupNames()) names[number - 1] = name;
  return names;
}

bool Regex::search(std::string_view text, std::span<std::string_view> groups) const {
  return compiled_->Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), groups.size());
}

}  // namespace finetooth
