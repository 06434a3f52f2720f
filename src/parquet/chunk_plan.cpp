#include "parquet/chunk_plan.hpp"

#include <arrow/util/compression.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>
#include <parquet/statistics.h>

#include <algorithm>

#include "base/fail.hpp"
#include "parquet/values/stored_value.hpp"

namespace finetooth {
namespace {

ByteRange bytes_of(const parquet::ColumnChunkMetaData& chunk, const Footer& footer) {
  // Writers put 0 in either offset to say that there is no such page.
  std::int64_t start = chunk.data_page_offset();
  const std::int64_t dictionary = chunk.has_dictionary_page() ? chunk.dictionary_page_offset() : 0;
  if (dictionary > 0 && (dictionary < start || start == 0)) start = dictionary;

  const auto offset = static_cast<std::uint64_t>(start);
  auto size = static_cast<std::uint64_t>(chunk.total_compressed_size());
  if (offset > footer.offset() || size > footer.offset() - offset) {
    if (!chunk.file_path().empty()) {
      fail(ErrorKind::unsupported, "its pages are in another file, {}", chunk.file_path());
    }
    fail(ErrorKind::corrupt, "the footer places its pages beyond the end of the data");
  }
  // PARQUET-816: parquet-mr before 1.2.9 left the dictionary page's header out of the size.
  if (footer.metadata().writer_version().VersionLt(
          parquet::ApplicationVersion::PARQUET_816_FIXED_VERSION())) {
    constexpr std::uint64_t largest_dictionary_header = 100;
    size = std::min(size + largest_dictionary_header, footer.offset() - offset);
  }
  return {offset, size};
}

EncodingTally encodings_of(const parquet::ColumnChunkMetaData& chunk) {
  EncodingTally tally;
  for (const auto& [type, encoding, count] : chunk.encoding_stats()) {
    if (type == parquet::PageType::DATA_PAGE || type == parquet::PageType::DATA_PAGE_V2) {
      tally.add(encoding, count);
    }
  }
  return tally;
}

ClaimedStatistics statistics_of(const parquet::ColumnChunkMetaData& chunk,
                                const parquet::ColumnDescriptor& column, StorageForm form) {
  // Null for the writers and sort orders whose statistics the format says to ignore.
  const auto statistics = chunk.encoded_statistics();
  ClaimedStatistics claimed;
  if (!statistics) return claimed;
  if (statistics->has_null_count) claimed.null_count = statistics->null_count;
  if (!column.can_use_min_max()) return claimed;
  if (statistics->has_min) claimed.min = stored_value_of(statistics->min(), form);
  if (statistics->has_max) claimed.max = stored_value_of(statistics->max(), form);
  return claimed;
}

}  // namespace

ChunkPlan plan_chunk(const Footer& footer, const parquet::RowGroupMetaData& group, int row_group,
                     const LeafLayout& leaf) {
  const auto chunk = group.ColumnChunk(leaf.column);
  if (footer.metadata().is_encryption_algorithm_set() && chunk->crypto_metadata()) {
    fail(ErrorKind::encrypted, "the column is encrypted");
  }
  const parquet::ColumnDescriptor& column = *footer.metadata().schema()->Column(leaf.column);
  if (chunk->type() != column.physical_type()) {
    fail(ErrorKind::corrupt, "the footer gives it two different types");
  }
  if (!arrow::util::Codec::IsAvailable(chunk->compression())) {
    fail(ErrorKind::unsupported, "its pages are compressed with {}",
         arrow::util::Codec::GetCodecAsString(chunk->compression()));
  }
  if (chunk->num_values() < 0) fail(ErrorKind::corrupt, "the footer gives it a negative length");
  return {.row_group = row_group,
          .rows = static_cast<std::uint64_t>(group.num_rows()),
          .entries = static_cast<std::uint64_t>(chunk->num_values()),
          .bytes = chunk->num_values() > 0 ? bytes_of(*chunk, footer) : ByteRange(),
          .uncompressed_size = static_cast<std::uint64_t>(
              std::max<std::int64_t>(chunk->total_uncompressed_size(), 0)),
          .codec = chunk->compression(),
          .lists_unknown_encoding = std::ranges::any_of(
              chunk->encodings(),
              [](auto encoding) { return encoding >= parquet::Encoding::UNDEFINED; }),
          .encodings = encodings_of(*chunk),
          .claimed = statistics_of(*chunk, column, leaf.form)};
}

}  // namespace finetooth
