// The operations of a program. Each gives exactly what Python gives, or else declines: where Python
// would raise, where an integer outgrows 64 bits, or where Unicode tables would be needed.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include <array>
#include <optional>
#include <string>

#include "expression/pattern.hpp"
#include "expression/value.hpp"

namespace finetooth::expression {

/// What an instruction prepares once from its texts.
struct Detail {
  enum class Type : std::uint8_t { none, characters, pattern, texts };

  AsciiSet characters;
  std::optional<Pattern> pattern;
  std::vector<std::string> texts;
  boost::unordered_flat_set<std::string_view, std::hash<std::string_view>> text_set;
};

struct Call {
  std::span<const Value* const> operands;
  Detail* detail;
  Arena& arena;
  /// For collecting a list of unknown length.
  std::vector<Value>& scratch;

  const Value& operator[](std::size_t index) const { return *operands[index]; }
};

struct Operation {
  std::string_view name;
  Value (*run)(const Call&);
  Detail::Type detail = Detail::Type::none;
};

std::span<const Operation> number_operations();
std::span<const Operation> sequence_operations();
std::span<const Operation> split_operations();
std::span<const Operation> text_operations();

/// Nothing where that takes Python: for NaN, or an integer that no double holds against a float.
std::optional<bool> are_equal(const Value& a, const Value& b);

Value concatenate(const Value& a, const Value& b, Arena& arena);

/// As std::string_view::find, for a text with read_slack after it.
inline std::size_t find_text(std::string_view text, std::string_view needle, std::size_t from = 0) {
  if (needle.size() < 2) return text.find(needle, from);
  const std::size_t at = from + find_literal(text.substr(from), needle);
  return at < text.size() ? at : std::string_view::npos;
}

}  // namespace finetooth::expression
