#pragma once

#include <parquet/types.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "parquet/chunk_plan.hpp"
#include "parquet/pages/chunk_stream.hpp"
#include "parquet/pages/level_counts.hpp"
#include "parquet/pages/page_decompressor.hpp"

namespace parquet {
class Page;
class PageReader;
}  // namespace parquet

namespace finetooth {

/// A page with its checksum verified, decompressed, and cut into its parts, which lie in Buffers.
struct Page {
  bool is_dictionary = false;
  parquet::Encoding::type encoding = parquet::Encoding::PLAIN;
  /// Of a dictionary; or values, nulls and empty lists.
  std::uint32_t entries = 0;
  PageLevels repetitions, definitions;
  std::string_view values;
};

/// The pages of one column chunk after another, in buffers that it keeps between them.
class ChunkPages {
 public:
  ChunkPages(const ScanLimits& limits, std::mutex& large_page_turn);
  ~ChunkPages();

  void start(const Footer& footer, const LeafLayout& leaf, const ChunkPlan& plan);
  /// A data page lasts until the next call, and the dictionary until `finish`. Fails if the pages
  /// hold more or fewer entries than the plan says.
  std::optional<Page> next();
  /// Also after a failure: frees large buffers, and lets the next thread have one.
  void finish();

  PageMemory& memory() { return memory_; }

 private:
  Page dictionary_page(const parquet::Page& stored);
  Page data_page(const parquet::Page& stored);
  std::string_view decompressed(std::string_view bytes, std::optional<std::int64_t> size,
                                Buffer& into);

  const ScanLimits& limits_;
  PageMemory memory_;
  std::shared_ptr<ChunkStream> stream_;
  PageDecompressor decompressor_;
  Buffer dictionary_, data_;

  const LeafLayout* leaf_ = nullptr;
  const ChunkPlan* plan_ = nullptr;
  std::unique_ptr<parquet::PageReader> reader_;
  bool has_dictionary_ = false;
  std::uint64_t entries_ = 0;
  EncodingTally encodings_;
};

}  // namespace finetooth
