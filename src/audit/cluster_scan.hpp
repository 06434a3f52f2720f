// scan_files on a cluster: the driver's half and the worker's.
#pragma once

#include "audit/scan.hpp"
#include "cluster/cluster.hpp"

namespace finetooth {

struct ClusterScan {
  /// Whose sketches the driver needs apart. They are most of a file's result, so a worker merges
  /// the others into the first file that has the column.
  enum class Sketches : std::uint8_t { merged, by_folder, by_file };

  std::vector<std::string> columns;
  bool anonymous = false;
  Sketches sketches = Sketches::by_file;
};

void scan_on_cluster(std::span<const FileEntry> files, const ClusterScan& scan, Cluster& cluster,
                     Runtime& runtime, const TakeScanned& take);

WorkerOutput run_audit_task(std::string_view task, Runtime& runtime);

}  // namespace finetooth
