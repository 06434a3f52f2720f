// Parquet for long streams of rows of plain types. Any thread encodes and compresses pages, and
// the writer has only to file them into row groups; libparquet's own writer does all on one thread.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/byte_buffer.hpp"
#include "finetooth/table.hpp"
#include "table/output_file.hpp"

namespace finetooth {

class ParquetPageEncoder {
 public:
  /// The values of one column, in Parquet's plain encoding.
  class ColumnPage {
   public:
    void add_missing() { mark(false); }
    /// A 64-bit integer, a time in microseconds, or a double.
    template <class Number>
    void add_number(Number number) {
      mark(true);
      values_.append_raw(number);
    }
    void add_text(std::string_view text) {
      mark(true);
      values_.append_raw(static_cast<std::uint32_t>(text.size()));
      values_.append(text);
    }
    void add_boolean(bool value) {
      mark(true);
      if (booleans_ % 8 == 0) values_.append('\0');
      values_.data()[values_.size() - 1] |= static_cast<char>((value ? 1 : 0) << booleans_++ % 8);
    }

   private:
    friend class ParquetPageEncoder;
    void mark(bool present) {
      marks_ |= std::uint64_t{present ? 1U : 0U} << rows_ % 64;
      if (++rows_ % 64 == 0) present_.append_raw(std::exchange(marks_, 0));
    }

    std::size_t rows_ = 0;
    std::uint64_t marks_ = 0;
    std::size_t booleans_ = 0;
    ByteBuffer present_;
    ByteBuffer values_;
  };

  explicit ParquetPageEncoder(const std::vector<Column>& columns) : columns_(columns.size()) {}

  ColumnPage& column(std::size_t index) { return columns_[index]; }

  /// One page for each column, which must have as many rows as the others, for a
  /// ParquetPageWriter. It lasts until the next call.
  std::string_view finish();

 private:
  std::vector<ColumnPage> columns_;
  ByteBuffer page_;
  ByteBuffer pages_;
};

class ParquetPageWriter {
 public:
  virtual ~ParquetPageWriter() = default;

  virtual void append(std::string_view pages) = 0;
  virtual void finish() = 0;
};

/// No column's type may be inferred.
std::unique_ptr<ParquetPageWriter> make_parquet_page_writer(const std::vector<Column>& columns,
                                                            Sink& sink);

}  // namespace finetooth
