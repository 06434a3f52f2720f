#include "triage/names.hpp"

#include <utility>

namespace finetooth {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char c : name) {
    if (is_upper(c) || is_lower(c)) {
      if (!is_upper(previous) && (is_upper(c) || !is_lower(previous))) words.emplace_back();
      words.back() += to_lower(c);
    }
    previous = c;
  }
  return words;
}

bool names_an_identifier(std::string_view column) {
  const std::vector<std::string> words = words_of(column);
  return !words.empty() && (words.front() == "id" ||
                            is_one_of(words.back(), {"id", "ids", "uid", "uuid", "guid", "key",
                                                     "pk", "fk", "sk", "seq", "hash"}));
}

bool names_a_time(std::string_view column) {
  return std::ranges::any_of(words_of(column), [](const std::string& word) {
    return is_one_of(word, {"ts", "time", "timestamp", "datetime", "date", "epoch", "at", "created",
                            "updated", "modified"});
  });
}

bool natural_less(std::string_view left, std::string_view right) {
  const std::size_t differ = std::ranges::mismatch(left, right).in1 - left.begin();
  std::size_t start = differ;
  while (start > 0 && is_digit(left[start - 1])) --start;
  const auto digits = [&](std::string_view text) {
    return std::find_if_not(text.begin() + start, text.end(), is_digit) - text.begin() - start;
  };
  return std::pair(digits(left), left.substr(differ)) <
         std::pair(digits(right), right.substr(differ));
}

}  // namespace finetooth
