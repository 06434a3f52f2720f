#include "logs/row_output.hpp"

#include <algorithm>

namespace finetooth {
namespace {

// A piece's key is the index of its target in decimal, or one of these.
constexpr std::string_view kept_row = "row";
constexpr std::string_view row_count_key = "count";

/// Cheaper than append_value, as it need not sort: the kind, then a number or a size and text.
void append_to_row(const Value& value, ByteBuffer& row) {
  row.append_raw(value.kind);
  if (value.kind == Value::Kind::text) {
    row.append_raw(static_cast<std::uint32_t>(value.text.size()));
    row.append(value.text);
  } else if (value.kind == Value::Kind::real) {
    row.append_raw(value.real);
  } else if (value.kind != Value::Kind::missing) {
    row.append_raw(value.integer);
  }
}

void take_cells(std::string_view row, std::span<Cell> cells) {
  for (Cell& cell : cells) {
    Value value{take_raw<Value::Kind>(row)};
    if (value.kind == Value::Kind::text) {
      const auto size = take_raw<std::uint32_t>(row);
      value.text = std::exchange(row, row.substr(size)).substr(0, size);
    } else if (value.kind == Value::Kind::real) {
      value.real = take_raw<double>(row);
    } else if (value.kind != Value::Kind::missing) {
      value.integer = take_raw<std::int64_t>(row);
    }
    set_cell(value, cell);
  }
}

}  // namespace

RowLayout::RowLayout(const std::vector<Column>& table_columns, const RowTargets& targets)
    : keeps_rows(targets.rows_to_keep > 0) {
  for (const Column& column : table_columns) columns.emplace_back(column.name, column.type);
  for (const RowTargets::File& file : targets.files) formats.push_back(file.format);
}

std::vector<Column> RowLayout::table_columns() const {
  std::vector<Column> all;
  all.reserve(columns.size());
  for (const auto& [name, type] : columns) all.push_back({name, type});
  return all;
}

RowEncoder::RowEncoder(const RowLayout& layout) : layout_(layout), needs_rows_(layout.keeps_rows) {
  for (const Format format : layout.formats) {
    if (format == Format::parquet) {
      pages_.emplace(layout.table_columns());
      text_encoders_.emplace_back();
    } else {
      text_encoders_.push_back(make_table_writer(format, {layout.table_columns()}, no_sink_));
      needs_rows_ = true;
    }
  }
}

void RowEncoder::add(std::span<const Value> row) {
  ++row_count_;
  if (needs_rows_) {
    row_starts_.push_back(rows_.size());
    for (const Value& value : row) append_to_row(value, rows_);
  }
  if (!pages_) return;
  for (std::size_t i = 0; i < row.size(); ++i) {
    ParquetPageEncoder::ColumnPage& page = pages_->column(i);
    switch (row[i].kind) {
      case Value::Kind::missing:
        page.add_missing();
        break;
      case Value::Kind::boolean:
        page.add_boolean(row[i].integer != 0);
        break;
      case Value::Kind::integer:
      case Value::Kind::time:
        page.add_number(row[i].integer);
        break;
      case Value::Kind::real:
        page.add_number(row[i].real);
        break;
      case Value::Kind::text:
        page.add_text(row[i].text);
    }
  }
}

void RowEncoder::flush(const std::function<void(std::string_view, std::string_view)>& take) {
  if (row_count_ == 0) return;
  row_starts_.push_back(rows_.size());
  const auto row_at = [&](std::size_t row) {
    return rows_.view().substr(row_starts_[row], row_starts_[row + 1] - row_starts_[row]);
  };
  const std::string_view pages = pages_ ? pages_->finish() : std::string_view();
  for (std::size_t i = 0; i < text_encoders_.size(); ++i) {
    if (!text_encoders_[i]) {
      take(std::to_string(i), pages);
      continue;
    }
    const Table table{
        layout_.table_columns(), row_count_,
        [&](std::size_t row, std::span<Cell> cells) { take_cells(row_at(row), cells); }};
    take(std::to_string(i),
         std::any_cast<std::string>(text_encoders_[i]->encode(table, {0, row_count_})));
  }
  for (std::size_t row = 0; layout_.keeps_rows && row < row_count_; ++row)
    take(kept_row, row_at(row));
  take(row_count_key, raw_bytes(row_count_));
  row_count_ = 0;
  rows_.clear();
  row_starts_.clear();
}

RowWriter::RowWriter(const RowLayout& layout, const RowTargets& targets,
                     const std::shared_ptr<RunStore>& store)
    : columns_(layout.table_columns()), kept_(store), room_(targets.rows_to_keep) {
  for (const auto& [format, sink] : targets.files) {
    if (format == Format::parquet) {
      writers_.push_back({.parquet = make_parquet_page_writer(columns_, *sink)});
    } else {
      writers_.push_back({.text = make_table_writer(format, {columns_}, *sink)});
    }
  }
}

void RowWriter::write(std::string_view key, std::string_view piece) {
  if (key == row_count_key) {
    rows_written_ += take_raw<std::size_t>(piece);
  } else if (key == kept_row) {
    if (room_ == 0) return;
    --room_;
    kept_.add(piece);
  } else if (const Writer& writer = writers_.at(std::stoul(std::string(key))); writer.parquet) {
    writer.parquet->append(piece);
  } else {
    writer.text->append(std::string(piece));
  }
}

Table RowWriter::finish() && {
  for (const Writer& writer : writers_)
    writer.parquet ? writer.parquet->finish() : writer.text->finish();
  return std::move(kept_).finish(columns_, [](std::string_view row, std::string_view,
                                              std::span<Cell> cells) { take_cells(row, cells); });
}

}  // namespace finetooth
