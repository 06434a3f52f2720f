#include "harness.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/fail.hpp"
#include "base/vector_target.hpp"
#include "storage/selection.hpp"

namespace finetooth {

void check(bool holds, std::source_location place) {
  if (holds) return;
  fmt::println(stderr, "{}:{}: the check failed", place.file_name(), place.line());
  std::abort();
}

Runtime& fuzz_runtime() {
  static Runtime runtime({.threads = 1, .memory_limit = 128 << 20});
  return runtime;
}

Padded::Padded(std::string_view bytes, std::size_t slack, char filler)
    : bytes_(bytes.size() + slack, filler), size_(bytes.size()) {
  bytes.copy(bytes_.data(), size_);
}

void MemoryFile::read_at(std::uint64_t offset, std::span<char> into) {
  if (offset > bytes_.size() || bytes_.copy(into.data(), into.size(), offset) < into.size()) {
    fail(ErrorKind::changed, "the file ends early");
  }
}

const std::string& scratch_folder() {
  static const struct Folder {
    Folder() {
      check(::mkdtemp(path.data()) != nullptr);
      path += '/';
    }
    ~Folder() { std::filesystem::remove_all(path); }
    std::string path = fuzz_runtime().temp_dir() + "/finetooth-fuzz-XXXXXX";
  } folder;
  return folder.path;
}

FileEntry scratch_file(std::string_view name, std::string_view bytes) {
  const std::string path = scratch_folder() + std::string(name);
  // Truncating it instead would make ext4 write it to the disk.
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
  return Storage({}, fuzz_runtime()).look_up({path}).files.at(0);
}

}  // namespace finetooth

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace finetooth;
  // Each build of the kernels gets its share of the inputs.
  static const std::vector<std::string> targets = vector_targets();
  force_vector_target(targets[size % targets.size()]);
  try {
    fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const Error& error) {
    if (!error.concerns_one_file()) throw;
  }
  return 0;
}
