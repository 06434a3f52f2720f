#include "parquet/pages/chunk_pages.hpp"

#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "parquet/pages/byte_cursor.hpp"

namespace finetooth {
namespace {

using Encoding = parquet::Encoding;

std::string_view bytes_of(const parquet::Page& page) {
  return {reinterpret_cast<const char*>(page.data()), static_cast<std::size_t>(page.size())};
}

arrow::Compression::type codec_of(const ChunkPlan& plan) {
  return static_cast<arrow::Compression::type>(plan.codec);
}

/// Compressed bytes can pass for values, and no checksum covers the header's flag.
bool denies_its_compression(const parquet::DataPage& page) {
  return page.type() == parquet::PageType::DATA_PAGE_V2 &&
         !static_cast<const parquet::DataPageV2&>(page).is_compressed() &&
         page.size() != page.uncompressed_size();
}

PageLevels take_v1_levels(ByteCursor& page, Encoding::type encoding, unsigned max_level,
                          std::uint64_t count) {
  if (max_level == 0) return {};
  if (encoding == Encoding::RLE) return {page.take_sized()};
  if (encoding != Encoding::BIT_PACKED) fail(ErrorKind::corrupt, "levels have an unknown encoding");
  return {page.take((count * std::bit_width(max_level) + 7) / 8), PageLevels::Form::bit_packed};
}

}  // namespace

ChunkPages::ChunkPages(const ScanLimits& limits, std::mutex& large_page_turn)
    : limits_(limits),
      memory_(limits, large_page_turn),
      stream_(std::make_shared<ChunkStream>(memory_)),
      decompressor_(memory_) {}

ChunkPages::~ChunkPages() = default;

void ChunkPages::start(const Footer& footer, const LeafLayout& leaf, const ChunkPlan& plan) {
  leaf_ = &leaf;
  plan_ = &plan;
  has_dictionary_ = false;
  entries_ = 0;
  encodings_ = {};
  memory_.start_chunk(std::max(plan.uncompressed_size, plan.bytes.size));
  stream_->start(footer, plan.bytes);

  parquet::ReaderProperties properties(&memory_);
  properties.set_page_checksum_verification(true);
  properties.set_thrift_string_size_limit(ScanLimits::largest_page_header);
  // ARROW-10353: parquet-cpp before 2.0 compressed version 2 pages but marked them as plain.
  const bool always_compressed = footer.metadata().writer_version().VersionLt(
      parquet::ApplicationVersion::PARQUET_CPP_10353_FIXED_VERSION());
  reader_ = parquet::PageReader::Open(
      stream_, static_cast<std::int64_t>(plan.entries),
      PageDecompressor::takes(codec_of(plan)) ? arrow::Compression::UNCOMPRESSED : codec_of(plan),
      properties, *footer.metadata().schema()->Column(leaf.column), always_compressed);
  reader_->set_max_page_header_size(
      std::min(ScanLimits::largest_page_header, limits_.largest_page));
}

std::optional<Page> ChunkPages::next() {
  if (const auto stored = reader_->NextPage()) {
    if (stored->type() == parquet::PageType::DICTIONARY_PAGE) return dictionary_page(*stored);
    entries_ += static_cast<const parquet::DataPage&>(*stored).num_values();
    if (entries_ <= plan_->entries) return data_page(*stored);
  }
  // The page reader stops without complaint where the bytes run out.
  if (entries_ != plan_->entries) {
    fail(ErrorKind::corrupt, "its pages hold {} values, but the footer says {}", entries_,
         plan_->entries);
  }
  if (encodings_.contradicts(plan_->encodings)) {
    fail(ErrorKind::corrupt, "its pages and the footer disagree on their encodings");
  }
  return std::nullopt;
}

void ChunkPages::finish() {
  reader_.reset();
  dictionary_.release_if_over(limits_.kept_page());
  data_.release_if_over(limits_.kept_page());
  stream_->release_if_over(limits_.kept_page());
  memory_.end_chunk();
}

Page ChunkPages::dictionary_page(const parquet::Page& stored) {
  const auto& header = static_cast<const parquet::DictionaryPage&>(stored);
  if (std::exchange(has_dictionary_, true)) {
    fail(ErrorKind::corrupt, "there are two dictionary pages");
  }
  if (leaf_->form == StorageForm::boolean ||
      (header.encoding() != Encoding::PLAIN && header.encoding() != Encoding::PLAIN_DICTIONARY)) {
    fail(ErrorKind::corrupt, "the dictionary has an encoding that it cannot have");
  }
  const std::string_view bytes = decompressed(bytes_of(stored), std::nullopt, dictionary_);
  // The page reader reuses its buffer.
  if (bytes.data() != dictionary_.data())
    std::ranges::copy(bytes, dictionary_.reserve(bytes.size()));
  return {.is_dictionary = true,
          .entries = static_cast<std::uint32_t>(header.num_values()),
          .values = {dictionary_.data(), bytes.size()}};
}

Page ChunkPages::data_page(const parquet::Page& stored) {
  const auto& header = static_cast<const parquet::DataPage&>(stored);
  if (header.encoding() >= Encoding::UNDEFINED) {
    fail(plan_->lists_unknown_encoding ? ErrorKind::unsupported : ErrorKind::corrupt,
         "a page has an unknown encoding");
  }
  if (codec_of(*plan_) != arrow::Compression::UNCOMPRESSED && denies_its_compression(header)) {
    fail(ErrorKind::corrupt, "a page is marked as not compressed, but has two sizes");
  }
  encodings_.add(header.encoding(), 1);
  Page page{.encoding = header.encoding(),
            .entries = static_cast<std::uint32_t>(header.num_values())};
  if (page.entries == 0) return page;

  if (stored.type() == parquet::PageType::DATA_PAGE) {
    const auto& v1 = static_cast<const parquet::DataPageV1&>(stored);
    ByteCursor cursor(decompressed(bytes_of(stored), v1.uncompressed_size(), data_));
    page.repetitions = take_v1_levels(cursor, v1.repetition_level_encoding(),
                                      leaf_->levels.repetition, page.entries);
    page.definitions = take_v1_levels(cursor, v1.definition_level_encoding(),
                                      leaf_->levels.not_null, page.entries);
    page.values = cursor.rest();
    return page;
  }
  const auto& v2 = static_cast<const parquet::DataPageV2&>(stored);
  ByteCursor cursor(bytes_of(stored));
  page.repetitions = {cursor.take(v2.repetition_levels_byte_length()),
                      PageLevels::Form::runs_that_fill};
  page.definitions = {cursor.take(v2.definition_levels_byte_length()),
                      PageLevels::Form::runs_that_fill};
  const std::int64_t size = v2.uncompressed_size() - v2.repetition_levels_byte_length() -
                            v2.definition_levels_byte_length();
  page.values = v2.is_compressed() ? decompressed(cursor.rest(), size, data_) : cursor.rest();
  return page;
}

std::string_view ChunkPages::decompressed(std::string_view bytes, std::optional<std::int64_t> size,
                                          Buffer& into) {
  if (!PageDecompressor::takes(codec_of(*plan_))) return bytes;
  return decompressor_.decompress(codec_of(*plan_), bytes, size, into);
}

}  // namespace finetooth
