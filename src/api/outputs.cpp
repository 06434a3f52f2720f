#include "api/outputs.hpp"

#include "base/fail.hpp"
#include "storage/local_listing.hpp"

namespace finetooth {

void fail_as_input(const std::string& path) {
  fail(ErrorKind::usage, "will not write {}: it is one of the inputs", path);
}

void refuse_if_input(const std::string& path, std::span<const FileEntry> inputs) {
  if (find_local_file(inputs, path) != nullptr) fail_as_input(path);
}

Outputs::Outputs(std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    auto file = std::make_unique<OutputFile>(path);
    outputs_.push_back({format_of_path(path), std::move(file)});
  }
}

void Outputs::refuse_to_replace(std::span<const FileEntry> inputs) const {
  for (const Output& output : outputs_) refuse_if_input(output.file->path(), inputs);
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
