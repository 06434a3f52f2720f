// Other machines, as a job sees them: they run tasks and hold blobs, and look inside neither.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "finetooth/error.hpp"

namespace finetooth {

/// Bytes that a task left on its worker. They last as long as this, and outlast that worker.
struct RemoteBlob {
  virtual ~RemoteBlob() = default;
  std::uint64_t size = 0;
};

using RemoteBlobs = std::vector<std::shared_ptr<const RemoteBlob>>;

struct ClusterTask {
  enum class Kind : std::uint8_t { audit, logs };

  Kind kind;
  std::string bytes;
  /// Brought to the worker that runs the task.
  RemoteBlobs inputs;
};

/// What a worker makes of a task.
struct WorkerOutput {
  /// For the driver.
  std::string answer;
  /// To stay on the worker.
  std::vector<std::string> blobs;
};

struct ClusterAnswer {
  std::uint64_t ticket = 0;
  /// ErrorKind::crashed if the task's worker died. The rest is then empty.
  std::optional<Error> failure;
  std::string bytes;
  RemoteBlobs blobs;
};

/// A task has a worker, and all of its threads, to itself. Any call throws if the cluster is lost.
class Cluster {
 public:
  virtual ~Cluster() = default;

  struct Size {
    std::uint64_t workers;
    std::uint64_t threads;
  };
  /// At least one worker. It changes as workers come and go.
  virtual Size size() = 0;

  /// A divisible task fails as soon as a worker dies running it. Another is tried a few times.
  virtual void submit(std::uint64_t ticket, const ClusterTask& task, bool divisible) = 0;
  /// Returns within a tenth of a second, with the answers that came since the last call.
  virtual std::vector<ClusterAnswer> wait() = 0;
  /// Drops the tasks that have not been answered.
  virtual void cancel() = 0;

  /// Brings all the blobs of one answer to the driver. Nothing if they take over a tenth of a
  /// second: ask again.
  virtual std::optional<std::vector<std::string>> fetch(const RemoteBlobs& blobs) = 0;
};

}  // namespace finetooth
