#include "cli/usage.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/near_matches.hpp"

namespace finetooth {
namespace {

std::vector<std::string> listed_subcommands(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::App* each : command.get_subcommands({})) {
    if (!each->get_group().empty()) names.push_back(each->get_name());
  }
  return names;
}

std::vector<std::string> listed_options(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* each : command.get_options()) {
    if (!each->get_group().empty() && each->nonpositional()) names.push_back(each->get_name());
  }
  return names;
}

}  // namespace

std::string describe_misuse(const CLI::App& app, const CLI::ParseError& error) {
  const CLI::App* command = &app;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  const std::vector<std::string> unknown = command->remaining();

  if (!unknown.empty() && unknown.front().starts_with("--")) {
    const std::string name = unknown.front().substr(0, unknown.front().find('='));
    return fmt::format("unknown option {}; {}", name, suggest_from(listed_options(*command), name));
  }
  std::vector<std::string> choices = listed_subcommands(*command);
  if (choices.empty()) return fmt::format("{}; see --help", error.what());

  const char* noun = command == &app ? "command" : "verb";
  if (!unknown.empty()) {
    return fmt::format("unknown {} {}; {}", noun, unknown.front(),
                       suggest_from(choices, unknown.front()));
  }
  const std::string last = choices.back();
  choices.pop_back();
  return fmt::format("a {} is needed: {} or {}", noun, fmt::join(choices, ", "), last);
}

}  // namespace finetooth
