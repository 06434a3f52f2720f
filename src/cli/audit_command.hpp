#pragma once

#include "cli/common_flags.hpp"
#include "cli/exit_status.hpp"

namespace CLI {
class App;
}

namespace finetooth {

/// When the command has run, `status` says how it ended.
void add_audit_command(CLI::App& app, const ConnectCluster& connect, ExitStatus& status);
void add_merge_command(CLI::App& app, ExitStatus& status);

}  // namespace finetooth
