// Options with many values, each kept as it was typed. Given a vector, CLI11 would read `[0-9]` as
// a list of `0-9`.
#pragma once

#include <CLI/CLI.hpp>

#include <concepts>
#include <string>
#include <vector>

namespace finetooth {

/// One value for each use of the flag, so that a PATH may follow it.
CLI::Option* add_repeatable(CLI::App& command, const std::string& flag,
                            std::vector<std::string>& values, const std::string& help);

/// Repeatable if `value` is a vector.
template <class Value>
CLI::Option* add_value(CLI::App& command, const std::string& flag, Value& value,
                       const std::string& help) {
  if constexpr (std::same_as<Value, std::vector<std::string>>) {
    return add_repeatable(command, flag, value, help);
  } else {
    return command.add_option(flag, value, help);
  }
}

/// Every argument that belongs to no flag.
CLI::Option* add_positionals(CLI::App& command, const std::string& name,
                             std::vector<std::string>& values, const std::string& help);

}  // namespace finetooth
