#include "cli/audit_command.hpp"
#include "cli/command_line.hpp"
#include "cli/completions.hpp"
#include "cli/logs_command.hpp"

namespace finetooth {

void add_all_commands(CLI::App& app, const ConnectCluster& connect, ExitStatus& status) {
  add_audit_command(app, connect, status);
  add_merge_command(app, status);
  add_logs_command(app, connect, status);
  add_completion_commands(app);
}

}  // namespace finetooth
