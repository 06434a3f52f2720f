#pragma once

#include <string>

namespace CLI {
class App;
class ParseError;
}  // namespace CLI

namespace finetooth {

/// Why `app` refused its arguments. For an unknown command or option, it names the near ones.
std::string describe_misuse(const CLI::App& app, const CLI::ParseError& error);

}  // namespace finetooth
