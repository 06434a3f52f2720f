// What the names of columns, keys and files hint at. Only ever a tie-break for what values show.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/spelling.hpp"

namespace finetooth {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view trimmed(std::string_view text);

/// "order.userId" gives order, user and id.
std::vector<std::string> words_of(std::string_view name);

bool names_an_identifier(std::string_view column);
bool names_a_time(std::string_view column);

/// Runs of digits compare as numbers, so part-2 comes before part-10.
bool natural_less(std::string_view left, std::string_view right);

}  // namespace finetooth
