#pragma once

#include <arrow/util/type_fwd.h>

#include <memory>
#include <optional>
#include <string_view>

#include "parquet/buffer.hpp"
#include "parquet/pages/page_memory.hpp"

struct inflate_state;  // NOLINT(readability-identifier-naming)
struct ZSTD_DCtx_s;

namespace finetooth {

/// Calls the common codecs directly, where libparquet's way is slow: it makes a zstd context for
/// every page, takes a path through Snappy that conda-forge builds at half the speed of the one
/// used here, and inflates with zlib, which ISA-L outruns.
class PageDecompressor {
 public:
  explicit PageDecompressor(PageMemory& memory);
  ~PageDecompressor();

  static bool takes(arrow::Compression::type codec) {
    return codec == arrow::Compression::SNAPPY || codec == arrow::Compression::ZSTD ||
           codec == arrow::Compression::GZIP;
  }

  /// libparquet tells the size that a data page claims, but not a dictionary page's.
  std::string_view decompress(arrow::Compression::type codec, std::string_view bytes,
                              std::optional<std::int64_t> claimed_size, Buffer& into);

 private:
  /// Each returns the size, or nothing if `into` is too small.
  static std::optional<std::size_t> try_snappy(std::string_view bytes, Buffer& into);
  std::optional<std::size_t> try_zstd(std::string_view bytes, Buffer& into);
  std::optional<std::size_t> try_gzip(std::string_view bytes, Buffer& into);

  struct FreeContext {
    void operator()(ZSTD_DCtx_s* context) const;
  };
  PageMemory& memory_;
  std::unique_ptr<ZSTD_DCtx_s, FreeContext> zstd_;
  std::unique_ptr<inflate_state> gzip_;
};

}  // namespace finetooth
