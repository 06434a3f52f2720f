// What the footer says of a column chunk, checked as far as the footer alone allows.
#pragma once

#include <cstdint>
#include <optional>

#include "parquet/column_layout.hpp"
#include "parquet/footer.hpp"
#include "parquet/pages/encoding_tally.hpp"
#include "parquet/profile/profile.hpp"

namespace parquet {
class RowGroupMetaData;
}

namespace finetooth {

/// Only the statistics that a reader may rely on.
struct ClaimedStatistics {
  StoredValue min;
  StoredValue max;
  std::optional<std::int64_t> null_count;
};

struct ChunkPlan {
  int row_group = 0;
  std::uint64_t rows = 0;
  /// Values, nulls and empty lists: one for each pair of levels.
  std::uint64_t entries = 0;
  ByteRange bytes;
  std::uint64_t uncompressed_size = 0;
  /// An arrow::Compression::type.
  int codec = 0;
  /// Tells a writer that is newer than libparquet from a damaged page header.
  bool lists_unknown_encoding = false;
  EncodingTally encodings;
  ClaimedStatistics claimed;
};

ChunkPlan plan_chunk(const Footer& footer, const parquet::RowGroupMetaData& group, int row_group,
                     const LeafLayout& leaf);

}  // namespace finetooth
