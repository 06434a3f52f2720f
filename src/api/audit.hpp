#pragma once

#include "finetooth/audit.hpp"

namespace finetooth {

class Cluster;

/// With no cluster, as `audit`.
AuditResult run_audit(const AuditOptions& options, Cluster* cluster);

}  // namespace finetooth
