// Deals a job's inputs out to a cluster in batches, and finds the input that kills its worker.
#pragma once

#include <functional>

#include "base/runtime.hpp"
#include "cluster/cluster.hpp"

namespace finetooth {

struct InputSpan {
  std::size_t first = 0;
  std::size_t count = 0;
};

struct BatchedWork {
  enum class Order : std::uint8_t {
    as_finished,
    by_input,
    /// By input, for a reader that may be slow or stop early: the workers keep only a little ahead.
    paced,
  };

  /// Of each input.
  std::vector<std::uint64_t> bytes;
  Order order = Order::as_finished;
  /// For either side of a shuffle, where each reader has to fetch a blob from each writer.
  bool wants_few_tasks = false;
  std::function<ClusterTask(InputSpan)> make_task;
  /// Returns whether to go on. An answer has no failure, unless it is the crash of a single input.
  std::function<bool(InputSpan, ClusterAnswer)> take;
  /// Optional. The crash to give for an input without running it, if it is known to have one.
  std::function<std::optional<Error>(std::size_t input)> known_crash;
};

void run_in_batches(const BatchedWork& work, Cluster& cluster, Runtime& runtime);

}  // namespace finetooth
