#include "dataset/cluster_executor.hpp"

#include <filesystem>

#include "base/fail.hpp"
#include "cluster/batches.hpp"
#include "dataset/task_transport.hpp"

namespace finetooth {
namespace {

/// Stands for all the runs that one task wrote to one partition.
struct RemoteRun final : RecordRun {
  explicit RemoteRun(std::shared_ptr<const RemoteBlob> runs) : blob(std::move(runs)) {}

  std::size_t chunk_count() const override { throw std::logic_error("read on the driver"); }
  std::string_view chunk(std::size_t /*index*/, ByteBuffer& /*scratch*/) const override {
    throw std::logic_error("read on the driver");
  }

  std::shared_ptr<const RemoteBlob> blob;
};

const std::shared_ptr<const RemoteBlob>& blob_of(const RunPointer& run) {
  return dynamic_cast<const RemoteRun&>(*run).blob;
}

std::vector<std::uint64_t> input_sizes(const Task& task) {
  std::vector<std::uint64_t> sizes;
  sizes.reserve(task.input_count());
  for (const Split& split : task.text.splits) sizes.push_back(split.end - split.begin);
  for (const Partition& partition : task.partitions) {
    // Far more work goes into a byte of records than into one of text.
    constexpr std::uint64_t weight = 8;
    std::uint64_t& size = sizes.emplace_back();
    for (const RunPointer& run : partition) size += weight * blob_of(run)->size;
  }
  return sizes;
}

}  // namespace

TaskResult ClusterExecutor::run(const Task& task, const Consumer& consumer) {
  using enum BatchedWork::Order;
  TaskResult all;
  BatchedWork work{.bytes = input_sizes(task),
                   .order = consumer ? paced : by_input,
                   .wants_few_tasks = !consumer || task.text.splits.empty()};
  work.make_task = [&](InputSpan span) { return cluster_task(task.slice(span.first, span.count)); };
  work.take = [&](InputSpan span, const ClusterAnswer& answer) {
    TaskResult result = result_of(task.slice(span.first, span.count), answer);
    if (consumer) result.partitions.clear();
    const bool goes_on = !consumer || deliver(answer.blobs, consumer, result);
    all.append(std::move(result), task.output);
    return goes_on;
  };
  work.known_crash = [&](std::size_t input) -> std::optional<Error> {
    if (task.text.splits.empty()) return std::nullopt;
    const auto found = crashes_.find(task.text.splits[input].file.path);
    return found == crashes_.end() ? std::nullopt : std::optional(found->second);
  };
  run_in_batches(work, cluster_, runtime_);
  return all;
}

ClusterTask ClusterExecutor::cluster_task(Task slice) const {
  std::error_code unknown;
  slice.text.options.working_folder = std::filesystem::current_path(unknown);
  ClusterTask task{kind_, save_task(slice)};
  for (const Partition& partition : slice.partitions) {
    for (const RunPointer& run : partition) task.inputs.push_back(blob_of(run));
  }
  return task;
}

TaskResult ClusterExecutor::result_of(const Task& slice, const ClusterAnswer& answer) {
  for (const Split& split : slice.text.splits) {
    runtime_.progress().add_bytes(split.end - split.begin);
    if (split.end == split.file.size) runtime_.progress().add_file();
  }
  if (answer.failure) {
    if (slice.text.splits.empty()) {
      fail(ErrorKind::system, "cannot merge the workers' results: {}", answer.failure->what());
    }
    crashes_.emplace(slice.text.splits.front().file.path, *answer.failure);
    return {.partitions = {{}}, .splits = {{.damage = answer.failure->what()}}};
  }
  TaskResult result = load_report(answer.bytes);
  for (const auto& blob : answer.blobs) {
    Partition& partition = result.partitions.emplace_back();
    if (blob->size > 0) partition.push_back(std::make_shared<RemoteRun>(blob));
  }
  return result;
}

bool ClusterExecutor::deliver(const RemoteBlobs& blobs, const Consumer& consumer,
                              TaskResult& result) {
  if (std::ranges::all_of(blobs, [](const auto& blob) { return blob->size == 0; })) return true;
  std::optional<std::vector<std::string>> fetched;
  while (!(fetched = cluster_.fetch(blobs))) runtime_.throw_if_cancelled();

  const auto store = std::make_shared<RunStore>(runtime_);
  ChunkDecoder decoder;
  for (std::size_t input = 0; input < fetched->size(); ++input) {
    const std::string blob = std::move((*fetched)[input]);
    for (const RunPointer& run : load_partition({{std::string_view(blob)}}, store)) {
      for (std::size_t i = 0; i < run->chunk_count(); ++i) {
        runtime_.throw_if_cancelled();
        if (consumer(decoder.read(*run, i))) continue;
        result.splits.resize(std::min(result.splits.size(), input + 1));
        return false;
      }
    }
  }
  return true;
}

}  // namespace finetooth
