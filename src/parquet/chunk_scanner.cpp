#include "parquet/chunk_scanner.hpp"

#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/metadata.h>

#include "base/fail.hpp"
#include "parquet/false_statistics.hpp"
#include "parquet/pages/byte_cursor.hpp"
#include "parquet/pages/chunk_stream.hpp"
#include "parquet/pages/library_decoders.hpp"
#include "parquet/pages/page_decompressor.hpp"
#include "parquet/pages/plain_page.hpp"

namespace finetooth {
namespace {

using Encoding = parquet::Encoding;

constexpr std::uint32_t largest_page_header = 16 << 20;

std::string_view bytes_of(const parquet::Page& page) {
  return {reinterpret_cast<const char*>(page.data()), static_cast<std::size_t>(page.size())};
}

/// Compressed bytes can pass for values, and no checksum covers the header's flag.
bool denies_its_compression(const parquet::DataPage& page) {
  return page.type() == parquet::PageType::DATA_PAGE_V2 &&
         !static_cast<const parquet::DataPageV2&>(page).is_compressed() &&
         page.size() != page.uncompressed_size();
}

std::uint32_t add_v1_levels(LevelCounts& levels, Encoding::type encoding, std::uint32_t count,
                            ByteCursor& page) {
  if (levels.max_level() == 0) return levels.add_runs({}, count);
  if (encoding == Encoding::RLE) return levels.add_runs(page.take_sized(), count);
  if (encoding != Encoding::BIT_PACKED) fail(ErrorKind::corrupt, "levels have an unknown encoding");
  return levels.add_bit_packed(page.take((std::uint64_t{count} * levels.bit_width() + 7) / 8),
                               count);
}

}  // namespace

ChunkScanner::ChunkScanner(Runtime& runtime, const ScanLimits& limits, std::mutex& large_page_turn)
    : runtime_(runtime),
      limits_(limits),
      memory_(std::make_unique<PageMemory>(limits, large_page_turn)),
      stream_(std::make_shared<ChunkStream>(*memory_)),
      decompressor_(std::make_unique<PageDecompressor>(*memory_)) {}

ChunkScanner::~ChunkScanner() = default;

ColumnProfile ChunkScanner::scan(const Footer& footer, const LeafLayout& leaf,
                                 const ChunkPlan& plan, DistinctCounter& distinct) {
  Accumulator& accumulator = accumulator_for(leaf.form);
  accumulator.start(leaf.form, distinct);
  definitions_.reset(leaf.levels.not_null);
  repetitions_.reset(leaf.levels.repetition);
  try {
    read_pages(footer, leaf, plan, accumulator);
  } catch (...) {
    release_buffers();
    throw;
  }
  release_buffers();

  const std::uint64_t rows = plan.entries - repetitions_.at_least(1);
  if (rows != plan.rows) {
    fail(ErrorKind::corrupt, "its pages hold {} rows, but the footer says {}", rows, plan.rows);
  }
  ColumnProfile chunk = count_slots(leaf.levels);
  accumulator.finish(chunk);
  chunk.false_statistic = find_false_statistic(plan, leaf, chunk);
  shorten(chunk.min);
  shorten(chunk.max);
  return chunk;
}

ColumnProfile ChunkScanner::count_slots(const FieldLevels& levels) const {
  const std::uint64_t defined = definitions_.at_least(levels.not_null);
  const std::uint64_t continuations = repetitions_.at_least(levels.repetition + 1);
  if (continuations > defined) fail(ErrorKind::corrupt, "its levels continue a list that is null");
  return {.values = defined - continuations,
          .nulls = definitions_.at_least(levels.has_slot) - defined,
          .field = levels.field};
}

Accumulator& ChunkScanner::accumulator_for(StorageForm form) {
  if (is_real(form)) return reals_;
  if (is_bytes(form)) return bytes_;
  return integers_;
}

std::unique_ptr<parquet::PageReader> ChunkScanner::open_pages(
    const Footer& footer, const ChunkPlan& plan, const parquet::ColumnDescriptor& column) {
  memory_->start_chunk(std::max(plan.uncompressed_size, plan.bytes.size));
  stream_->start(footer, plan.bytes);
  parquet::ReaderProperties properties(memory_.get());
  properties.set_page_checksum_verification(true);
  properties.set_thrift_string_size_limit(largest_page_header);
  // ARROW-10353: parquet-cpp before 2.0 compressed version 2 pages but marked them as plain.
  const bool always_compressed = footer.metadata().writer_version().VersionLt(
      parquet::ApplicationVersion::PARQUET_CPP_10353_FIXED_VERSION());
  const auto codec = static_cast<parquet::Compression::type>(plan.codec);
  own_codec_ = PageDecompressor::takes(codec) ? std::optional(plan.codec) : std::nullopt;
  auto pages = parquet::PageReader::Open(stream_, static_cast<std::int64_t>(plan.entries),
                                         own_codec_ ? parquet::Compression::UNCOMPRESSED : codec,
                                         properties, column, always_compressed);
  pages->set_max_page_header_size(
      std::min<std::uint64_t>(largest_page_header, limits_.largest_page));
  return pages;
}

void ChunkScanner::read_pages(const Footer& footer, const LeafLayout& leaf, const ChunkPlan& plan,
                              Accumulator& accumulator) {
  const parquet::ColumnDescriptor& column = *footer.metadata().schema()->Column(leaf.column);
  const auto pages = open_pages(footer, plan, column);
  std::uint64_t entries = 0;
  EncodingTally encodings;
  while (const auto page = pages->NextPage()) {
    runtime_.throw_if_cancelled();
    if (page->type() == parquet::PageType::DICTIONARY_PAGE) {
      load_dictionary(static_cast<const parquet::DictionaryPage&>(*page), leaf);
      continue;
    }
    const auto& data_page = static_cast<const parquet::DataPage&>(*page);
    entries += data_page.num_values();
    if (entries > plan.entries) break;
    if (data_page.encoding() >= Encoding::UNDEFINED) {
      fail(plan.lists_unknown_encoding ? ErrorKind::unsupported : ErrorKind::corrupt,
           "a page has an unknown encoding");
    }
    if (plan.codec != parquet::Compression::UNCOMPRESSED && denies_its_compression(data_page)) {
      fail(ErrorKind::corrupt, "a page is marked as not compressed, but has two sizes");
    }
    encodings.add(data_page.encoding(), 1);
    add_data_page(data_page, column, leaf, accumulator);
  }
  // The page reader stops without complaint where the bytes run out.
  if (entries != plan.entries) {
    fail(ErrorKind::corrupt, "its pages hold {} values, but the footer says {}", entries,
         plan.entries);
  }
  if (encodings.contradicts(plan.encodings)) {
    fail(ErrorKind::corrupt, "its pages and the footer disagree on their encodings");
  }
  dictionary_.flush(accumulator);
}

std::string_view ChunkScanner::decompressed(std::string_view bytes,
                                            std::optional<std::int64_t> size, Buffer& into) {
  if (!own_codec_) return bytes;
  return decompressor_->decompress(static_cast<parquet::Compression::type>(*own_codec_), bytes,
                                   size, into);
}

void ChunkScanner::load_dictionary(const parquet::DictionaryPage& page, const LeafLayout& leaf) {
  if (leaf.form == StorageForm::boolean ||
      (page.encoding() != Encoding::PLAIN && page.encoding() != Encoding::PLAIN_DICTIONARY)) {
    fail(ErrorKind::corrupt, "the dictionary has an encoding that it cannot have");
  }
  dictionary_.load(decompressed(bytes_of(page), std::nullopt, dictionary_.page_buffer()),
                   leaf.width, page.num_values());
}

std::pair<std::string_view, std::uint32_t> ChunkScanner::add_levels(const parquet::DataPage& page) {
  const std::uint32_t entries = page.num_values();
  if (entries == 0) return {};
  if (page.type() == parquet::PageType::DATA_PAGE) {
    const auto& v1 = static_cast<const parquet::DataPageV1&>(page);
    ByteCursor cursor(decompressed(bytes_of(page), page.uncompressed_size(), page_));
    add_v1_levels(repetitions_, v1.repetition_level_encoding(), entries, cursor);
    const std::uint32_t count =
        add_v1_levels(definitions_, v1.definition_level_encoding(), entries, cursor);
    return {cursor.rest(), count};
  }
  const auto& v2 = static_cast<const parquet::DataPageV2&>(page);
  ByteCursor cursor(bytes_of(page));
  repetitions_.add_runs_that_fill(cursor.take(v2.repetition_levels_byte_length()), entries);
  const std::uint32_t count =
      definitions_.add_runs_that_fill(cursor.take(v2.definition_levels_byte_length()), entries);
  if (!v2.is_compressed()) return {cursor.rest(), count};
  const std::int64_t size = page.uncompressed_size() - v2.repetition_levels_byte_length() -
                            v2.definition_levels_byte_length();
  return {decompressed(cursor.rest(), size, page_), count};
}

void ChunkScanner::add_data_page(const parquet::DataPage& page,
                                 const parquet::ColumnDescriptor& column, const LeafLayout& leaf,
                                 Accumulator& accumulator) {
  const auto [values, count] = add_levels(page);
  if (count == 0) return;
  const bool is_boolean = leaf.form == StorageForm::boolean;
  switch (page.encoding()) {
    case Encoding::PLAIN:
      if (is_boolean) return add_plain_booleans(values, count, accumulator);
      return add_plain_values(values, leaf.width, count, accumulator);
    case Encoding::PLAIN_DICTIONARY:
    case Encoding::RLE_DICTIONARY:
      return dictionary_.add_indices(values, count, accumulator);
    default:
      if (is_boolean && page.encoding() == Encoding::RLE) {
        return add_boolean_runs(values, count, accumulator);
      }
      LibraryPage{column, page.encoding(), values, count, *memory_, decoded_, runtime_}.add_to(
          accumulator);
  }
}

void ChunkScanner::release_buffers() {
  dictionary_.clear(limits_.kept_page());
  page_.release_if_over(limits_.kept_page());
  decoded_.release_if_over(limits_.kept_page());
  stream_->release_if_over(limits_.kept_page());
  memory_->end_chunk();
}

}  // namespace finetooth
