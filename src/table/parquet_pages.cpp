#include "table/parquet_pages.hpp"

#include <arrow/buffer.h>
#include <arrow/util/compression.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>
#include <parquet/exception.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>

#include "table/arrow_batch.hpp"
#include "table/sink_stream.hpp"

namespace finetooth {
namespace {

constexpr auto compression = arrow::Compression::SNAPPY;
/// Compressed. A row group stands in memory until it is complete.
constexpr std::size_t row_group_bytes = 16 << 20;

struct PageSizes {
  std::uint32_t rows;
  std::uint32_t plain;
  std::uint32_t compressed;
};

/// As one bit-packed run, after its size in bytes.
void append_definition_levels(std::string_view bits, std::size_t rows, ByteBuffer& page) {
  const std::size_t groups = (rows + 7) / 8;
  std::string header;
  std::size_t number = groups << 1 | 1;
  for (; number >= 128; number >>= 7) header += static_cast<char>(number | 128);
  header += static_cast<char>(number);
  page.append_raw(static_cast<std::uint32_t>(header.size() + groups));
  page.append(header);
  page.append(bits.substr(0, groups));
}

class PageFiler final : public ParquetPageWriter {
 public:
  PageFiler(const std::vector<Column>& columns, Sink& sink)
      : stream_(std::make_shared<SinkStream>(sink)), chunks_(columns.size()) {
    const auto properties = parquet::WriterProperties::Builder().compression(compression)->build();
    check_arrow(
        parquet::arrow::ToParquetSchema(arrow_schema_of({columns}).get(), *properties, &schema_));
    footer_ = parquet::FileMetaDataBuilder::Make(schema_.get(), properties);
    check_arrow(stream_->Write("PAR1", 4));
  }

  void append(std::string_view pages) override {
    held_ += pages.size();
    PageSizes sizes{};
    for (ByteBuffer& chunk : chunks_) {
      sizes = take_raw<PageSizes>(pages);
      chunk.append_raw(sizes);
      chunk.append(pages.substr(0, sizes.compressed));
      pages.remove_prefix(sizes.compressed);
    }
    rows_ += sizes.rows;
    if (held_ >= row_group_bytes) writing([&] { write_row_group(); });
  }

  void finish() override {
    writing([&] {
      if (rows_ > 0) write_row_group();
      parquet::WriteFileMetaData(*footer_->Finish(), stream_.get());
    });
  }

 private:
  /// At this level, libparquet throws what the sink's failure has become.
  static void writing(const auto& write) {
    try {
      write();
    } catch (const parquet::ParquetStatusException& error) {
      check_arrow(error.status());
    }
  }

  void write_row_group() {
    parquet::RowGroupMetaDataBuilder& group = *footer_->AppendRowGroup();
    std::int64_t plain_bytes = 0;
    for (ByteBuffer& chunk : chunks_) {
      const auto writer =
          parquet::PageWriter::Open(stream_, compression, group.NextColumnChunk(), -1, -1,
                                    arrow::default_memory_pool(), false, nullptr, nullptr,
                                    /*page_write_checksum_enabled=*/true);
      for (std::string_view rest = chunk.view(); !rest.empty();) {
        const auto sizes = take_raw<PageSizes>(rest);
        plain_bytes += writer->WriteDataPage(parquet::DataPageV1(
            std::make_shared<arrow::Buffer>(rest.substr(0, sizes.compressed)), sizes.rows,
            parquet::Encoding::PLAIN, parquet::Encoding::RLE, parquet::Encoding::RLE, sizes.plain));
        rest.remove_prefix(sizes.compressed);
      }
      writer->Close(false, false);
      chunk.clear();
    }
    group.set_num_rows(std::exchange(rows_, 0));
    group.Finish(plain_bytes);
    held_ = 0;
  }

  std::shared_ptr<SinkStream> stream_;
  std::shared_ptr<parquet::SchemaDescriptor> schema_;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
  /// For each column, its pages of the row group to come.
  std::vector<ByteBuffer> chunks_;
  std::int64_t rows_ = 0;
  std::size_t held_ = 0;
};

}  // namespace

std::string_view ParquetPageEncoder::finish() {
  const auto codec = arrow::util::Codec::Create(compression).ValueOrDie();
  pages_.clear();
  for (ColumnPage& column : columns_) {
    column.present_.append_raw(column.marks_);
    page_.clear();
    append_definition_levels(column.present_.view(), column.rows_, page_);
    page_.append(column.values_.view());

    const auto* plain = reinterpret_cast<const std::uint8_t*>(page_.data());
    const std::int64_t room = codec->MaxCompressedLen(page_.size(), plain);
    char* out = pages_.room_for(sizeof(PageSizes) + room) + sizeof(PageSizes);
    const auto size =
        codec->Compress(page_.size(), plain, room, reinterpret_cast<std::uint8_t*>(out));
    check_arrow(size.status());
    pages_.append_raw(PageSizes{static_cast<std::uint32_t>(column.rows_),
                                static_cast<std::uint32_t>(page_.size()),
                                static_cast<std::uint32_t>(*size)});
    pages_.set_end(out + *size);

    column.rows_ = column.marks_ = column.booleans_ = 0;
    column.present_.clear();
    column.values_.clear();
  }
  return pages_.view();
}

std::unique_ptr<ParquetPageWriter> make_parquet_page_writer(const std::vector<Column>& columns,
                                                            Sink& sink) {
  return std::make_unique<PageFiler>(columns, sink);
}

}  // namespace finetooth
