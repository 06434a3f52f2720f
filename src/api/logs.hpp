#pragma once

#include "finetooth/logs.hpp"
#include "logs/row_output.hpp"

namespace finetooth {

class Cluster;

/// What a front may add to a job.
struct LogFront {
  /// For show and parse, beside LogOptions::outputs.
  RowTargets rows;
  /// Null: this machine's threads.
  Cluster* cluster = nullptr;
};

LogResult run_logs(LogVerb verb, const LogOptions& options, LogFront front);

/// With no cluster, as `logs`.
LogResult collect_logs(LogVerb verb, const LogOptions& options, Cluster* cluster);

inline bool streams_rows(LogVerb verb) { return verb == LogVerb::show || verb == LogVerb::parse; }

}  // namespace finetooth
