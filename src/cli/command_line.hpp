#pragma once

#include "cli/common_flags.hpp"
#include "cli/exit_status.hpp"

namespace finetooth {

/// Each command runs as its callback, and sets `status`.
using AddCommands = void (*)(CLI::App& app, const ConnectCluster& connect, ExitStatus& status);

void add_all_commands(CLI::App& app, const ConnectCluster& connect, ExitStatus& status);

/// Returns the exit status.
int run_command_line(int argc, char** argv, AddCommands add_commands,
                     const ConnectCluster& connect);

}  // namespace finetooth
