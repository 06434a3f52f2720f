// Rows that are too many to hold: threads encode them in pieces, which are then written in order.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "dataset/run.hpp"
#include "logs/record_table.hpp"
#include "logs/value.hpp"
#include "table/parquet_pages.hpp"
#include "table/table_writer.hpp"

namespace finetooth {

struct RowTargets {
  struct File {
    Format format;
    Sink* sink;
  };
  std::vector<File> files;
  /// The result's table gets the first rows, up to this many. With no other target, reading then
  /// stops.
  std::uint64_t rows_to_keep = 0;
  /// For `show`: gets the lines as grep would print them.
  Sink* plain_text = nullptr;
};

/// What the encoders must know.
struct RowLayout {
  std::vector<std::pair<std::string, ColumnType>> columns;
  std::vector<Format> formats;
  bool keeps_rows = false;

  RowLayout() = default;
  RowLayout(const std::vector<Column>& table_columns, const RowTargets& targets);
  std::vector<Column> table_columns() const;

  void serialize(auto& archive) { archive(columns, formats, keeps_rows); }
};

class RowEncoder {
 public:
  explicit RowEncoder(const RowLayout& layout);

  /// One value for each column, missing or of its type.
  void add(std::span<const Value> row);
  std::size_t row_count() const { return row_count_; }

  /// Gives the rows so far as records for RowWriter::write, and starts anew.
  void flush(const std::function<void(std::string_view key, std::string_view piece)>& take);

 private:
  struct NoSink final : Sink {
    void write(std::string_view /*bytes*/) override {}
  };

  RowLayout layout_;
  std::size_t row_count_ = 0;
  std::optional<ParquetPageEncoder> pages_;
  NoSink no_sink_;
  /// For each format but Parquet.
  std::vector<std::unique_ptr<TableWriter>> text_encoders_;
  bool needs_rows_;
  ByteBuffer rows_;
  std::vector<std::size_t> row_starts_;
};

class RowWriter {
 public:
  RowWriter(const RowLayout& layout, const RowTargets& targets,
            const std::shared_ptr<RunStore>& store);

  void write(std::string_view key, std::string_view piece);
  bool wants_more() const { return !writers_.empty() || room_ > 0; }
  std::uint64_t rows_written() const { return rows_written_; }

  /// The rows that were to be kept.
  Table finish() &&;

 private:
  struct Writer {
    std::unique_ptr<TableWriter> text;
    std::unique_ptr<ParquetPageWriter> parquet;
  };

  std::vector<Column> columns_;
  std::vector<Writer> writers_;
  RecordTableBuilder kept_;
  std::uint64_t room_;
  std::uint64_t rows_written_ = 0;
};

}  // namespace finetooth
