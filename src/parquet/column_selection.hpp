#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/spelling.hpp"

namespace finetooth {

/// Whether a name that the user typed means this column: the column itself, with or without its
/// backticks, or a struct, list or map that holds it.
bool names_column(std::string_view typed, std::string_view column);

bool any_names_column(const std::vector<std::string>& typed, std::string_view column);

/// The start of `column` that `typed` names, whichever way each saves its accents.
std::optional<std::string_view> spelling_in(std::string_view column, std::string_view typed);

/// A typed name with its accents as these columns have them. An exact match wins.
std::string spelled_as_in(const auto& columns, const std::string& typed) {
  const auto is_exact = [&](const auto& column) { return names_column(typed, column.name); };
  if (is_all_ascii(typed) || std::ranges::any_of(columns, is_exact)) return typed;
  for (const auto& column : columns) {
    if (const auto spelling = spelling_in(column.name, typed)) return std::string(*spelling);
  }
  return typed;
}

std::vector<std::string> spelled_as_in(const auto& columns, std::vector<std::string> typed) {
  for (std::string& name : typed) name = spelled_as_in(columns, name);
  return typed;
}

}  // namespace finetooth
