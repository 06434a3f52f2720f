#pragma once

#include "cli/common_flags.hpp"
#include "cli/exit_status.hpp"

namespace CLI {
class App;
}

namespace finetooth {

void add_logs_command(CLI::App& app, const ConnectCluster& connect, ExitStatus& status);

}  // namespace finetooth
