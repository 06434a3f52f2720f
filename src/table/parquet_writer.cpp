#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/writer.h>

#include "base/report_mark.hpp"
#include "table/arrow_batch.hpp"
#include "table/format_writers.hpp"
#include "table/sink_stream.hpp"

namespace finetooth {
namespace {

/// A row group stands in memory until it is complete, so a wide table gets shorter ones.
constexpr std::int64_t cells_per_row_group = 1 << 21;
constexpr std::int64_t least_rows_per_row_group = 1024;

class ParquetWriter final : public TableWriter {
 public:
  ParquetWriter(const Table& sample, Sink& sink, Mark mark) : schema_(arrow_schema_of(sample)) {
    parquet::WriterProperties::Builder properties;
    properties.compression(parquet::Compression::SNAPPY)
        ->enable_page_checksum()
        ->max_row_group_length(
            std::max(least_rows_per_row_group, cells_per_row_group / (schema_->num_fields() + 1)));
    // Metrics seldom repeat, and one thread would hash them all to find that out.
    properties.disable_dictionary();
    for (const auto& field : schema_->fields()) {
      if (field->type()->id() == arrow::Type::STRING) properties.enable_dictionary(field->name());
    }
    auto opened =
        parquet::arrow::FileWriter::Open(*schema_, arrow::default_memory_pool(),
                                         std::make_shared<SinkStream>(sink), properties.build());
    check_arrow(opened.status());
    writer_ = std::move(*opened);
    if (mark == Mark::report) {
      check_arrow(writer_->AddKeyValueMetadata(arrow::key_value_metadata({report_mark_key}, {""})));
    }
  }

  std::any encode(const Table& table, RowRange rows) const override {
    return to_arrow_batch(table, rows, schema_);
  }

  void append(std::any encoded) override {
    check_arrow(
        writer_->WriteRecordBatch(*std::any_cast<std::shared_ptr<arrow::RecordBatch>>(encoded)));
  }

  void finish() override { check_arrow(writer_->Close()); }

 private:
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

}  // namespace

std::unique_ptr<TableWriter> make_parquet_writer(const Table& sample, Sink& sink, Mark mark) {
  return std::make_unique<ParquetWriter>(sample, sink, mark);
}

}  // namespace finetooth
