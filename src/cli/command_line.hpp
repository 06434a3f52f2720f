#pragma once

#include "cli/common_flags.hpp"

namespace finetooth {

/// The whole command. Returns its exit status.
int run_command_line(int argc, char** argv, const ConnectCluster& connect);

}  // namespace finetooth
