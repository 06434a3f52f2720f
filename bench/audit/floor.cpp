// Reads and decompresses every page as the audit does, decodes nothing, and prints the number of
// rows: audit_floor PATH [COLUMN...]
#include <fmt/format.h>

#include "parquet/object_pool.hpp"
#include "parquet/pages/chunk_pages.hpp"
#include "parquet/parquet_file.hpp"

int main(int count, char** arguments) {
  using namespace finetooth;
  if (count < 2) return 2;
  const std::vector<std::string> columns(arguments + 2, arguments + count);
  Runtime runtime;
  const ScanLimits limits(runtime);
  Storage storage({.paths = {arguments[1]}}, runtime);
  const std::vector<FileEntry> files = storage.list({}).files;

  std::mutex large_page_turn;
  ObjectPool<ChunkPages> readers;
  std::atomic<std::uint64_t> rows = 0;
  runtime.pool().for_each_index(files.size(), [&](std::size_t index) {
    const auto input = storage.open(files[index]);
    const ParquetFile file(*input, files[index].size, columns, limits);
    const auto read_chunk = [&](std::size_t chunk) {
      const ColumnPlan& column = file.columns()[chunk % file.columns().size()];
      const auto pages = readers.borrow(limits, large_page_turn);
      pages->start(file.footer(), column.leaf, column.chunks[chunk / file.columns().size()]);
      while (pages->next()) {
      }
      pages->finish();
    };
    const std::size_t chunks = file.columns().size() * file.outline().row_groups;
    if (files[index].size > ScanLimits::mebibyte) {
      runtime.pool().for_each_index(chunks, read_chunk);
    } else {
      for (std::size_t chunk = 0; chunk < chunks; ++chunk) read_chunk(chunk);
    }
    rows += file.outline().rows;
  });
  fmt::println("{}", rows.load());
}
