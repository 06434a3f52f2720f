#pragma once

#include "finetooth/audit.hpp"

namespace CLI {
class App;
}

namespace finetooth {

/// Those of `audit` alone.
void add_scan_flags(CLI::App& command, AuditOptions& options);
/// Those that `merge` has too.
void add_report_flags(CLI::App& command, AuditOptions& options);

}  // namespace finetooth
