// What one partition of an RDD reads: a split of a text file, or stored records.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dataset/task.hpp"
#include "expression/records.hpp"

namespace finetooth::rdd {

struct ListedSplit {
  std::string path;
  std::uint64_t size;
  /// For Session::text and Session::whole_file, in any process.
  std::string saved;
};

/// With the lines that Spark's textFile has in each partition. With 0, no file is cut.
std::vector<ListedSplit> list_splits(const InputOptions& inputs, std::uint64_t min_partitions,
                                     const RunOptions& options);

struct Input {
  /// It has one input.
  Task task;
  expression::Layout layout;

  /// Throws if a file is damaged. Without a consumer the records are only counted.
  std::uint64_t run(const StagePointer& stage, Runtime& runtime, const Consumer& consumer) const;
};

/// What the partitions that one worker runs in a row have in common. It uses one thread.
class Session {
 public:
  Session(const RunOptions& options, bool anonymous);

  const RunOptions& options() const { return options_; }
  Runtime& runtime() { return runtime_; }

  Input text(std::string_view saved_split);
  /// One partition out of several appendings to a RunFile.
  static Input stored(const std::string& path, std::span<const std::uint64_t> places,
                      std::size_t index, const Exchange& written_by, expression::Layout layout);

  /// The same for a partition that came from other machines.
  Input blobs(std::span<const std::string_view> blobs, const Exchange& written_by,
              expression::Layout layout);

  /// See TextFiles::read_whole.
  std::string whole_file(std::string_view saved_split);

 private:
  RunOptions options_;
  Runtime runtime_;
  std::shared_ptr<TextFiles> files_;
};

}  // namespace finetooth::rdd
