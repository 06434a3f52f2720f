#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "finetooth/result_writer.hpp"
#include "storage/storage.hpp"
#include "table/table_writer.hpp"

namespace finetooth {

/// Refuses to write a file that the job reads.
[[noreturn]] void fail_as_input(const std::string& path);
void refuse_if_input(const std::string& path, std::span<const FileEntry> inputs);

/// The files that a job was asked to write. None appears until all are complete.
class Outputs {
 public:
  struct Output {
    Format format;
    std::unique_ptr<OutputFile> file;
  };

  /// Throws for an unknown ending or a path that cannot be written.
  explicit Outputs(std::span<const std::string> paths);

  void refuse_to_replace(std::span<const FileEntry> inputs) const;

  auto begin() { return outputs_.begin(); }
  auto end() { return outputs_.end(); }

  void commit();

 private:
  std::vector<Output> outputs_;
};

/// The ResultWriter of every job.
struct JobWriter {
  /// Only their paths and sizes matter.
  std::vector<FileEntry> inputs;
  /// Empty if the job has none.
  std::function<std::string()> page;
  Mark mark = Mark::none;

  void operator()(const Table& table, const std::string& path, const RunOptions& run) const;
};

}  // namespace finetooth
