#include "api/outputs.hpp"

#include <filesystem>

#include "base/fail.hpp"

namespace finetooth {

void fail_as_input(const std::string& path) {
  fail(ErrorKind::usage, "will not write {}: it is one of the inputs", path);
}

Outputs::Outputs(std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    auto file = std::make_unique<OutputFile>(path);
    outputs_.push_back({format_of_path(path), std::move(file)});
  }
}

void Outputs::refuse_to_replace(std::span<const FileEntry> inputs) const {
  for (const Output& output : outputs_) {
    const std::string& path = output.file->path();
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(path, absent);
    if (absent) continue;
    for (const FileEntry& input : inputs) {
      if (input.size == size && std::filesystem::equivalent(input.path, path, absent)) {
        fail_as_input(path);
      }
    }
  }
}

void Outputs::commit() {
  for (Output& output : outputs_) output.file->commit();
}

void JobWriter::operator()(const Table& table, const std::string& path,
                           const RunOptions& run) const {
  Outputs outputs({&path, 1});
  outputs.refuse_to_replace(inputs);
  Runtime runtime(run);
  auto& [format, file] = *outputs.begin();
  if (format == Format::html && page) {
    file->write(page());
  } else {
    write_table(table, format, *file, runtime, mark);
  }
  runtime.throw_if_cancelled();
  outputs.commit();
}

}  // namespace finetooth
