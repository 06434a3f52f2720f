// Tasks and their results as bytes. A cluster has only to move these, and never looks inside.
#pragma once

#include <string>
#include <vector>

#include "cluster/cluster.hpp"
#include "dataset/task.hpp"

namespace finetooth {

/// All but the runs of its partitions, which travel on their own. Throws a usage error for a task
/// that is tied to this process, by a pipe or a C++ lambda.
std::string save_task(const Task& task);

/// The worker's side. `blobs` are those of the task's runs, in order, partition after partition.
/// The answer is for load_report. There is a blob for each partition, empty if it has no runs.
WorkerOutput run_saved_task(std::string_view task, std::span<const std::string_view> blobs,
                            const Registry& registry, Runtime& runtime);

/// With no partitions: the executor fills them with runs that stand for the blobs.
TaskResult load_report(std::string_view report);

/// A blob for each partition. It keeps its runs apart, since each may be sorted.
std::vector<std::string> save_partitions(std::vector<Partition> partitions);
/// One partition, with the runs of all these blobs.
Partition load_partition(std::span<const std::string_view> blobs,
                         const std::shared_ptr<RunStore>& store);

}  // namespace finetooth
