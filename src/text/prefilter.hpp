// Finds the lines that could hold a match, at the speed of a search for fixed text.
#pragma once

#include <string>
#include <vector>

#include "text/regex.hpp"
#include "text/text_files.hpp"

namespace finetooth {

class Prefilter {
 public:
  /// Lets every line through.
  Prefilter() = default;
  explicit Prefilter(const Regex& regex);
  /// For lines that must hold this valid UTF-8 in some case, or do so once in lower case.
  explicit Prefilter(std::string_view text) { add_in_any_case(text); }

  /// For a caller whose rules of case may be others than Unicode's simple ones.
  void pass_all_beyond_ascii() { passes_beyond_ascii_ = true; }

  /// Whether every line that it finds is a match.
  bool is_exact() const { return exact_; }
  /// The length of its shortest needle: the longer, the fewer lines get through.
  std::size_t strength() const;

  void find_lines(const TextBlock& block, std::vector<std::string_view>& lines) const;

 private:
  struct Needle {
    std::string bytes;
    /// As for find_literal.
    std::string loose_bits{};
  };

  void add_in_any_case(std::string_view text);

  std::vector<Needle> needles_;
  /// Characters that are another case of some needle's, but of another length: the Kelvin sign
  /// for k, say. Any line with one gets through.
  std::vector<Needle> odd_cases_;
  bool exact_ = false;
  bool passes_beyond_ascii_ = false;
};

}  // namespace finetooth
