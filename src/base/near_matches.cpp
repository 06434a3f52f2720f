#include "base/near_matches.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "base/spelling.hpp"

namespace finetooth {
namespace {

std::string folded(std::string_view name) {
  constexpr std::size_t longest_compared = 100;
  return lower_case(name.substr(0, longest_compared));
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replacing = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replacing, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggest_from(const std::vector<std::string>& known, std::string_view typed) {
  const std::string wanted = folded(typed);
  std::vector<std::pair<std::size_t, std::string_view>> near;
  for (const std::string& name : known) {
    const std::string candidate = folded(name);
    const std::size_t distance = edit_distance(wanted, candidate);
    const bool holds_it = wanted.size() >= 2 && candidate.contains(wanted);
    if (distance <= (wanted.size() + 2) / 3 || holds_it) near.emplace_back(distance, name);
  }
  std::ranges::sort(near);
  if (!near.empty()) {
    return fmt::format("did you mean {}?",
                       fmt::join(near | std::views::values | std::views::take(4), " or "));
  }
  constexpr std::size_t most_listed = 20;
  if (known.empty()) return "there are none";
  return fmt::format("there are {}{}", fmt::join(known | std::views::take(most_listed), ", "),
                     known.size() > most_listed ? ", …" : "");
}

}  // namespace finetooth
