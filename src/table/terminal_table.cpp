#include "table/terminal_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/printable.hpp"
#include "table/cell_text.hpp"

namespace finetooth {
namespace {

constexpr std::string_view gap = "  ";
/// Wide enough for a time to the second.
constexpr std::size_t narrowest_cut = 21;

/// fmt pads by screen columns, so the padding that it adds tells the width.
std::size_t screen_width(std::string_view text) {
  const std::size_t field = text.size();
  return field - (fmt::formatted_size("{:<{}}", text, field) - text.size());
}

/// Paths differ at their end, so that is the part to keep.
std::string end_of(std::string_view path, std::size_t width) {
  constexpr std::size_t longest_character = 4;
  path.remove_prefix(path.size() - std::min(path.size(), longest_character * width));
  while (!path.empty() && ((path[0] & 0xC0) == 0x80 || screen_width(path) >= width)) {
    path.remove_prefix(1);
  }
  return fmt::format("…{:<{}}", path, width - 1);
}

struct DrawnColumn {
  /// The heading, then the cells.
  std::vector<std::string> texts;
  std::size_t width = 0;
  bool has_number = false;
  bool has_text = false;

  void add(std::string text) {
    width = std::max(width, screen_width(text));
    texts.push_back(std::move(text));
  }

  std::size_t least_width() const {
    return has_text ? std::min(width, std::max(narrowest_cut, screen_width(texts[0]))) : width;
  }

  std::string draw(std::size_t line) const {
    const std::string& text = texts[line];
    if (screen_width(text) > width) {
      return texts[0] == "file" || texts[0] == "related_file"
                 ? end_of(text, width)
                 : fmt::format("{0:<{1}.{1}}…", text, width - 1);
    }
    return has_number && !has_text ? fmt::format("{:>{}}", text, width)
                                   : fmt::format("{:<{}}", text, width);
  }
};

void fit(std::vector<DrawnColumn>& columns, std::size_t width) {
  const auto total = [&](auto width_of) {
    return std::transform_reduce(columns.begin(), columns.end(), gap.size() * (columns.size() - 1),
                                 std::plus(), std::mem_fn(width_of));
  };
  while (columns.size() > 1 && total(&DrawnColumn::least_width) > width) columns.pop_back();

  const auto slack = [](const DrawnColumn& column) { return column.width - column.least_width(); };
  while (total(&DrawnColumn::width) > width) {
    DrawnColumn& loosest = *std::ranges::max_element(columns, {}, slack);
    if (slack(loosest) == 0) break;
    loosest.width = std::max(loosest.least_width(), std::min(loosest.width - 1, width));
  }
}

std::string with_grouped_digits(std::string number) {
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  for (std::size_t at = std::min(number.find('.'), number.size()); at > first + 3;) {
    number.insert(at -= 3, 1, ',');
  }
  return number;
}

}  // namespace

std::string TerminalStyle::styled(std::string_view code, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string readable_text(const Cell& cell) {
  if (const double* real = std::get_if<double>(&cell); real != nullptr && std::isfinite(*real)) {
    const double size = std::abs(*real);
    return size >= 1000 && size < 1e15 ? with_grouped_digits(fmt::format("{:.2f}", *real))
                                       : fmt::format("{:.5g}", *real);
  }
  if (is_number(cell) && !std::holds_alternative<double>(cell)) {
    return with_grouped_digits(text_of(cell));
  }
  return printable(text_of(cell));
}

std::string draw_table(const Table& table, const TerminalStyle& style, std::size_t most_rows) {
  if (table.columns.empty()) return "";
  const std::size_t rows = std::min(table.row_count, most_rows);
  std::vector<DrawnColumn> columns(std::min(table.columns.size(), style.width));
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].add(printable(table.columns[i].name));
  for (std::size_t row = 0; row < rows; ++row) {
    const std::vector<Cell> cells = table.row(row);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].add(readable_text(cells[i]));
      if (is_missing(cells[i])) continue;
      (is_number(cells[i]) ? columns[i].has_number : columns[i].has_text) = true;
    }
  }
  fit(columns, style.width);

  std::string drawn;
  for (std::size_t line = 0; line <= rows; ++line) {
    std::string text;
    for (const DrawnColumn& column : columns) (text += column.draw(line)) += gap;
    text.erase(text.find_last_not_of(' ') + 1);
    (drawn += line == 0 ? style.bold(text) : text) += '\n';
  }

  std::vector<std::string> hidden;
  if (rows < table.row_count) hidden.push_back(counted(table.row_count - rows, "more row"));
  if (columns.size() < table.columns.size()) {
    hidden.push_back(counted(table.columns.size() - columns.size(), "more column"));
  }
  if (!hidden.empty()) drawn += style.faint(fmt::format("… {}", fmt::join(hidden, ", "))) + '\n';
  return drawn;
}

}  // namespace finetooth
