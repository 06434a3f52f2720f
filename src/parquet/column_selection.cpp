#include "parquet/column_selection.hpp"

#include <algorithm>

namespace finetooth {
namespace {

constexpr std::string_view starts_of_parts = ".[{";

}  // namespace

bool names_column(std::string_view typed, std::string_view column) {
  const auto starts_with = [&](std::string_view name) {
    return column.starts_with(name) &&
           (column.size() == name.size() || starts_of_parts.contains(column[name.size()]));
  };
  return starts_with(typed) ||
         (column.starts_with('`') && starts_with('`' + std::string(typed) + '`'));
}

bool any_names_column(const std::vector<std::string>& typed, std::string_view column) {
  return std::ranges::any_of(typed, [&](const auto& name) { return names_column(name, column); });
}

std::optional<std::string_view> spelling_in(std::string_view column, std::string_view typed) {
  const std::string wanted = composed(typed);
  for (std::size_t end = 0; end < column.size();) {
    end = column.find_first_of(starts_of_parts, end + 1);
    const std::string_view start = column.substr(0, end);
    if (names_column(wanted, composed(start))) return start;
  }
  return std::nullopt;
}

}  // namespace finetooth
