// Runs passes on a cluster. Partitions stay on its workers; the driver reads only what is
// delivered.
#pragma once

#include <map>

#include "cluster/cluster.hpp"
#include "dataset/engine.hpp"

namespace finetooth {

class ClusterExecutor final : public Executor {
 public:
  /// `kind` tells a worker which registry has the parts of these tasks.
  ClusterExecutor(Cluster& cluster, ClusterTask::Kind kind, Runtime& runtime)
      : cluster_(cluster), kind_(kind), runtime_(runtime) {}

  TaskResult run(const Task& task, const Consumer& consumer) override;

 private:
  ClusterTask cluster_task(Task slice) const;
  TaskResult result_of(const Task& slice, const ClusterAnswer& answer);
  /// Drops the reports of the splits after the one at which the consumer stops.
  bool deliver(const RemoteBlobs& blobs, const Consumer& consumer, TaskResult& result);

  Cluster& cluster_;
  ClusterTask::Kind kind_;
  Runtime& runtime_;
  /// By path, so that a file kills no more workers in its other splits or a later pass.
  std::map<std::string, Error> crashes_;
};

}  // namespace finetooth
