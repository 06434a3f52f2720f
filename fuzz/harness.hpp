// What the fuzz targets share.
#pragma once

#include <memory>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "finetooth/error.hpp"
#include "storage/storage.hpp"

namespace finetooth {

/// Each target defines this. An Error that concerns one file may escape: the input was refused.
void fuzz(std::string_view input);

/// Aborts, so that libFuzzer keeps the input.
void check(bool holds, std::source_location place = std::source_location::current());

/// One thread, and a memory limit well below libFuzzer's.
Runtime& fuzz_runtime();

/// A copy with `slack` bytes of `filler` after it and no more, so that a read past them is caught.
class Padded {
 public:
  Padded(std::string_view bytes, std::size_t slack, char filler);
  std::string_view view() const { return {bytes_.data(), size_}; }

 private:
  std::vector<char> bytes_;
  std::size_t size_;
};

class MemoryFile final : public InputFile {
 public:
  explicit MemoryFile(std::string_view bytes) : bytes_(bytes) {}
  void read_at(std::uint64_t offset, std::span<char> into) override;

 private:
  std::string_view bytes_;
};

/// Ends in a slash, and is removed at exit.
const std::string& scratch_folder();

/// Writes a file there, for code that opens files itself.
FileEntry scratch_file(std::string_view name, std::string_view bytes);

}  // namespace finetooth
