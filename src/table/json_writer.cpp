#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "table/cell_text.hpp"
#include "table/format_writers.hpp"

namespace finetooth {
namespace {

/// Decimals are strings, because most JSON readers would round them to a double.
bool is_json_string(const Cell& cell) {
  if (const double* real = std::get_if<double>(&cell)) return !std::isfinite(*real);
  return !std::holds_alternative<bool>(cell) && !std::holds_alternative<std::int64_t>(cell) &&
         !std::holds_alternative<WideInteger>(cell);
}

bool needs_escape(unsigned char c) { return c < 0x20 || c == '"' || c == '\\' || c == 0x7F; }

void escape_from(std::size_t start, std::string& out) {
  // With no early exit, the compiler makes vector code of it.
  std::uint8_t found = 0;
  for (const char c : std::string_view(out).substr(start)) found |= needs_escape(c) ? 1 : 0;
  if (found == 0) return;
  const std::string text = out.substr(start);
  out.resize(start);
  for (const char c : text) {
    if (!needs_escape(c)) {
      out += c;
    } else if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else {
      out += c == '\n' ? "\\n" : c == '\t' ? "\\t" : fmt::format("\\u{:04x}", int{c});
    }
  }
}

/// One object per line, either bare or as the elements of an array.
class JsonWriter final : public TableWriter {
 public:
  JsonWriter(const std::vector<Column>& columns, Sink& sink, bool in_array)
      : sink_(sink), in_array_(in_array) {
    for (const Column& column : columns) {
      std::string key = keys_.empty() ? "" : ",";
      append_json(column.name, key);
      keys_.push_back(key + ':');
    }
    if (in_array_) sink_.write("[");
  }

  std::any encode(const Table& table, RowRange rows) const override {
    std::string text;
    std::vector<Cell> cells(keys_.size());
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      table.fill_row(row, cells);
      text += in_array_ ? ",\n{" : "{";
      for (std::size_t i = 0; i < cells.size(); ++i) {
        text += keys_[i];
        append_json(cells[i], text);
      }
      text += in_array_ ? "}" : "}\n";
    }
    return text;
  }

  void append(std::any encoded) override {
    std::string_view text = std::any_cast<std::string&>(encoded);
    if (text.empty()) return;
    if (in_array_ && !has_rows_) text.remove_prefix(1);
    has_rows_ = true;
    sink_.write(text);
  }

  void finish() override {
    if (in_array_) sink_.write(has_rows_ ? "\n]\n" : "]\n");
  }

 private:
  Sink& sink_;
  bool in_array_;
  bool has_rows_ = false;
  std::vector<std::string> keys_;
};

}  // namespace

void append_json(const Cell& cell, std::string& out) {
  if (is_missing(cell)) {
    out += "null";
  } else if (is_json_string(cell)) {
    out += '"';
    const std::size_t start = out.size();
    append_text(cell, out);
    escape_from(start, out);
    out += '"';
  } else {
    append_text(cell, out);
  }
}

std::unique_ptr<TableWriter> make_json_writer(const std::vector<Column>& columns, Sink& sink) {
  return std::make_unique<JsonWriter>(columns, sink, true);
}

std::unique_ptr<TableWriter> make_json_lines_writer(const std::vector<Column>& columns,
                                                    Sink& sink) {
  return std::make_unique<JsonWriter>(columns, sink, false);
}

}  // namespace finetooth
