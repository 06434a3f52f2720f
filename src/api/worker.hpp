// What a cluster's worker does with a task.
#pragma once

#include <span>
#include <string_view>

#include "cluster/cluster.hpp"
#include "finetooth/options.hpp"

namespace finetooth {

WorkerOutput run_cluster_task(ClusterTask::Kind kind, std::string_view task,
                              std::span<const std::string_view> inputs, const RunOptions& options);

}  // namespace finetooth
