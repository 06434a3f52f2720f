#pragma once

#include <algorithm>

#include "api/worker.hpp"

namespace finetooth {

/// A cluster short of the network: its worker shares nothing with the driver but bytes.
class InstantCluster final : public Cluster {
 public:
  Size size() override { return {.workers = 3, .threads = 3}; }

  void submit(std::uint64_t ticket, const ClusterTask& task, bool /*divisible*/) override {
    ++tasks_run;
    std::vector<std::string_view> inputs;
    inputs.reserve(task.inputs.size());
    for (const auto& input : task.inputs) inputs.push_back(bytes_of(input));
    WorkerOutput output = run_cluster_task(task.kind, task.bytes, inputs, {.threads = 1});
    ClusterAnswer& answer = answers_.emplace_back(ticket, std::nullopt, std::move(output.answer));
    for (std::string& blob : output.blobs) {
      answer.blobs.push_back(std::make_shared<Blob>(std::move(blob)));
    }
  }

  /// Only the latest, so that a driver that wants them in order has to wait.
  std::vector<ClusterAnswer> wait() override {
    std::vector<ClusterAnswer> latest{std::move(answers_.back())};
    answers_.pop_back();
    return latest;
  }

  void cancel() override { answers_.clear(); }

  std::optional<std::vector<std::string>> fetch(const RemoteBlobs& blobs) override {
    std::vector<std::string> all(blobs.size());
    std::ranges::transform(blobs, all.begin(), bytes_of);
    return all;
  }

  std::size_t tasks_run = 0;

 private:
  struct Blob final : RemoteBlob {
    explicit Blob(std::string content) : bytes(std::move(content)) { size = bytes.size(); }
    std::string bytes;
  };

  static const std::string& bytes_of(const std::shared_ptr<const RemoteBlob>& blob) {
    return dynamic_cast<const Blob&>(*blob).bytes;
  }

  std::vector<ClusterAnswer> answers_;
};

}  // namespace finetooth
