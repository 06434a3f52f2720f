#include "rdd/output.hpp"

#include "dataset/run_file.hpp"
#include "dataset/task_transport.hpp"

namespace finetooth::rdd {

Output::Output(Exchange exchange, Runtime& runtime)
    : exchange_(std::move(exchange)),
      writer_(make_exchange_writer(exchange_, {runtime, std::make_shared<RunStore>(runtime),
                                               runtime.working_memory() / 3})) {}

std::uint64_t Output::finish_in_file(const std::string& path) {
  return RunFile(path).append(finish());
}

std::vector<std::string> Output::finish_as_blobs() { return save_partitions(finish()); }

std::vector<Partition> Output::finish() {
  writer_->finish();
  std::vector<Partition> partitions(exchange_.partitions);
  for (PlacedRun& placed : std::exchange(writer_->runs, {})) {
    partitions[placed.partition].push_back(std::move(placed.run));
  }
  return partitions;
}

}  // namespace finetooth::rdd
