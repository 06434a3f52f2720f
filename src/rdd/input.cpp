#include "rdd/input.hpp"

#include "base/fail.hpp"
#include "base/serial.hpp"
#include "dataset/run_file.hpp"
#include "dataset/task_transport.hpp"

namespace finetooth::rdd {
namespace {

/// Hadoop's block size on a local disk or S3, and how much longer it lets a file's last split be.
constexpr std::uint64_t largest_split = 32 << 20;
constexpr double split_slop = 1.1;

RunOptions with_one_thread(RunOptions options) {
  options.threads = 1;
  return options;
}

}  // namespace

std::vector<ListedSplit> list_splits(const InputOptions& inputs, std::uint64_t min_partitions,
                                     const RunOptions& options) {
  Runtime runtime(options);
  TextFiles files(inputs, runtime);
  const Listing listing = files.list();
  if (!listing.failures.empty()) fail(ErrorKind::system, "{}", listing.failures.front());
  std::uint64_t total = 0;
  for (const FileEntry& file : listing.files) {
    if (file.is_stream) fail(ErrorKind::usage, "{}: an RDD cannot read a pipe", file.path);
    total += file.size;
  }
  const std::uint64_t size =
      min_partitions == 0 ? UINT64_MAX
                          : std::clamp<std::uint64_t>(total / min_partitions, 1, largest_split);

  std::vector<ListedSplit> listed;
  const auto add = [&](const Split& split) {
    listed.push_back({split.file.path, split.end - split.begin, to_bytes(split)});
  };
  for (Split& split : files.split(listing.files, size, {.anonymous = inputs.anonymous}, nullptr)) {
    if (split.begin > 0) continue;
    const auto is_long = [&](std::uint64_t bytes) {
      return static_cast<double>(bytes) / static_cast<double>(size) > split_slop;
    };
    for (std::uint64_t at = 0; split.is_range && is_long(split.file.size - at);) {
      at += size;
      // Hadoop gives a line that starts right at a cut to the split before it.
      split.end = at + 1;
      add(split);
      split.begin = split.end;
    }
    split.end = split.file.size;
    add(split);
  }
  return listed;
}

std::uint64_t Input::run(const StagePointer& stage, Runtime& runtime,
                         const Consumer& consumer) const {
  Task pass = task;
  if (stage) pass.stages.push_back(stage);
  pass.output.placement = Exchange::Placement::discard;
  const TaskResult result = run_task(pass, runtime, std::make_shared<RunStore>(runtime), consumer);
  if (!result.splits.empty() && !result.splits[0].damage.empty()) {
    fail(ErrorKind::system, "{}: {}", task.text.splits[0].file.path, result.splits[0].damage);
  }
  return result.records;
}

Session::Session(const RunOptions& options, bool anonymous)
    : options_(with_one_thread(options)),
      runtime_(options_),
      files_(std::make_shared<TextFiles>(InputOptions{.anonymous = anonymous}, runtime_)) {}

Input Session::text(std::string_view saved_split) {
  return {{.text = {.splits = {from_bytes<Split>(saved_split)}, .files = files_}},
          expression::Layout::lines};
}

Input Session::stored(const std::string& path, std::span<const std::uint64_t> places,
                      std::size_t index, const Exchange& written_by, expression::Layout layout) {
  const auto file = std::make_shared<RunFile>(path);
  Partition runs;
  for (const std::uint64_t place : places) {
    std::ranges::move(file->partition(place, index), std::back_inserter(runs));
  }
  return {{.partitions = {std::move(runs)}, .written_by = written_by}, layout};
}

Input Session::blobs(std::span<const std::string_view> blobs, const Exchange& written_by,
                     expression::Layout layout) {
  return {{.partitions = {load_partition(blobs, std::make_shared<RunStore>(runtime_))},
           .written_by = written_by},
          layout};
}

std::string Session::whole_file(std::string_view saved_split) {
  const FileEntry file = from_bytes<Split>(saved_split).file;
  try {
    return files_->read_whole(file);
  } catch (const Error& error) {
    if (!error.concerns_one_file()) throw;
    fail(ErrorKind::system, "{}: {}", file.path, error.what());
  }
}

}  // namespace finetooth::rdd
