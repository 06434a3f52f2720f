#include <algorithm>

#include "table/cell_text.hpp"
#include "table/format_writers.hpp"

namespace finetooth {
namespace {

/// A leading apostrophe is guarded too, so that removing one always gives the text back.
bool spreadsheet_would_run(std::string_view text) {
  return !text.empty() && std::string_view("=+-@\t\r'").find(text[0]) != std::string_view::npos;
}

bool needs_quotes(std::string_view text) {
  // Spreadsheets in many countries split at semicolons, which would start a new, unguarded cell.
  std::uint8_t found = text.empty() ? 1 : 0;
  // With no early exit and no branch, the compiler makes vector code of it.
  for (const char c : text) {
    found |= static_cast<std::uint8_t>(c == ',') | static_cast<std::uint8_t>(c == '"') |
             static_cast<std::uint8_t>(c == '\n') | static_cast<std::uint8_t>(c == '\r') |
             static_cast<std::uint8_t>(c == ';') | static_cast<std::uint8_t>(c == '\t');
  }
  return found != 0;
}

void append_field(const Cell& cell, std::string& out) {
  const std::size_t start = out.size();
  append_text(cell, out);
  if (is_missing(cell) || is_number(cell)) return;

  if (spreadsheet_would_run(std::string_view(out).substr(start))) out.insert(start, 1, '\'');
  if (!needs_quotes(std::string_view(out).substr(start))) return;
  const std::string text = out.substr(start);
  out.resize(start);
  out += '"';
  std::string_view rest = text;
  for (std::size_t quote = 0; (quote = rest.find('"')) != std::string_view::npos;
       rest.remove_prefix(quote + 1)) {
    out.append(rest.substr(0, quote + 1)) += '"';
  }
  out += rest;
  out += '"';
}

void append_row(std::span<const Cell> cells, std::string& out) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) out += ',';
    append_field(cells[i], out);
  }
  out += '\n';
}

class CsvWriter final : public TableWriter {
 public:
  CsvWriter(const std::vector<Column>& columns, Sink& sink) : sink_(sink) {
    std::vector<Cell> names;
    names.reserve(columns.size());
    for (const Column& column : columns) names.emplace_back(column.name);
    std::string header;
    append_row(names, header);
    sink_.write(header);
  }

  std::any encode(const Table& table, RowRange rows) const override {
    std::string text;
    std::vector<Cell> cells(table.columns.size());
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      table.fill_row(row, cells);
      append_row(cells, text);
    }
    return text;
  }

  void append(std::any encoded) override { sink_.write(std::any_cast<std::string&>(encoded)); }
  void finish() override {}

 private:
  Sink& sink_;
};

}  // namespace

std::unique_ptr<TableWriter> make_csv_writer(const std::vector<Column>& columns, Sink& sink) {
  return std::make_unique<CsvWriter>(columns, sink);
}

}  // namespace finetooth
