#include "api/worker.hpp"

#include "audit/cluster_scan.hpp"
#include "dataset/task_transport.hpp"
#include "logs/job.hpp"

namespace finetooth {

WorkerOutput run_cluster_task(ClusterTask::Kind kind, std::string_view task,
                              std::span<const std::string_view> inputs, const RunOptions& options) {
  Runtime runtime(options);
  if (kind == ClusterTask::Kind::audit) return run_audit_task(task, runtime);
  Registry registry;
  register_log_parts(registry);
  return run_saved_task(task, inputs, registry, runtime);
}

}  // namespace finetooth
