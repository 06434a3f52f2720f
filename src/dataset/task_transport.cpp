#include "dataset/task_transport.hpp"

#include "base/fail.hpp"
#include "base/serial.hpp"

namespace finetooth {
namespace {

Saved saved_or_none(const auto& part) { return part ? part->save() : Saved(); }

struct SavedExchange {
  Exchange exchange;
  Saved combiner;

  void serialize(auto& archive) {
    archive(exchange.placement, exchange.partitions, exchange.bounds, exchange.sorted,
            exchange.descending, exchange.limit, exchange.any_order, combiner);
  }

  Exchange loaded(const Registry& registry) && {
    exchange.combiner = registry.load<Combiner>(combiner);
    return std::move(exchange);
  }
};

struct SavedTask {
  std::vector<Split> splits;
  TextOptions options;
  Saved framing;
  std::vector<std::uint64_t> blobs_per_partition;
  SavedExchange written_by;
  std::uint64_t first_input = 0;
  std::vector<Saved> stages;
  SavedExchange output;

  void serialize(auto& archive) {
    archive(splits, options, framing, blobs_per_partition, written_by, first_input, stages, output);
  }
};

/// Each chunk follows its size, and a size of 0 ends a run.
std::string save_partition(const Partition& partition) {
  std::string blob;
  const auto append_size = [&](std::uint64_t size) {
    blob.append(reinterpret_cast<const char*>(&size), sizeof size);
  };
  ByteBuffer scratch;
  for (const RunPointer& run : partition) {
    for (std::size_t i = 0; i < run->chunk_count(); ++i) {
      const std::string_view chunk = run->chunk(i, scratch);
      append_size(chunk.size());
      blob += chunk;
    }
    append_size(0);
  }
  return blob;
}

}  // namespace

std::string save_task(const Task& task) {
  for (const Split& split : task.text.splits) {
    if (split.file.is_stream) {
      fail(ErrorKind::usage, "a cluster cannot read a pipe or standard input");
    }
  }
  SavedTask saved{.splits = task.text.splits,
                  .options = task.text.options,
                  .framing = saved_or_none(task.text.framing),
                  .written_by = {task.written_by, saved_or_none(task.written_by.combiner)},
                  .first_input = task.first_input,
                  .output = {task.output, saved_or_none(task.output.combiner)}};
  for (const Partition& runs : task.partitions) saved.blobs_per_partition.push_back(runs.size());
  for (const StagePointer& stage : task.stages) saved.stages.push_back(stage->save());
  return to_bytes(saved);
}

WorkerOutput run_saved_task(std::string_view bytes, std::span<const std::string_view> blobs,
                            const Registry& registry, Runtime& runtime) {
  auto saved = from_bytes<SavedTask>(bytes);
  const auto store = std::make_shared<RunStore>(runtime);
  Task task{.text = {std::move(saved.splits), saved.options,
                     registry.load<PortableFraming>(saved.framing)},
            .written_by = std::move(saved.written_by).loaded(registry),
            .first_input = saved.first_input,
            .output = std::move(saved.output).loaded(registry)};
  for (const Saved& stage : saved.stages) task.stages.push_back(registry.load<Stage>(stage));
  for (const std::uint64_t count : saved.blobs_per_partition) {
    if (count > blobs.size()) fail(ErrorKind::system, "a task came without all of its inputs");
    task.partitions.push_back(load_partition(blobs.first(count), store));
    blobs = blobs.subspan(count);
  }

  TaskResult result = run_task(task, runtime, store);
  task.partitions.clear();
  return {to_bytes(result.records, result.splits), save_partitions(std::move(result.partitions))};
}

TaskResult load_report(std::string_view report) {
  TaskResult result;
  from_bytes(report, result.records, result.splits);
  return result;
}

std::vector<std::string> save_partitions(std::vector<Partition> partitions) {
  std::vector<std::string> blobs;
  blobs.reserve(partitions.size());
  for (Partition& partition : partitions)
    blobs.push_back(save_partition(std::exchange(partition, {})));
  return blobs;
}

Partition load_partition(std::span<const std::string_view> blobs,
                         const std::shared_ptr<RunStore>& store) {
  Partition partition;
  RunWriter writer(store);
  for (std::string_view rest : blobs) {
    while (!rest.empty()) {
      const auto size = take_raw<std::uint64_t>(rest);
      size > 0 ? writer.add_chunk(rest.substr(0, size)) : partition.push_back(writer.finish());
      rest.remove_prefix(size);
    }
  }
  return partition;
}

}  // namespace finetooth
