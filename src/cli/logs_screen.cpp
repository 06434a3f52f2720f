#include "cli/logs_screen.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "base/printable.hpp"
#include "cli/console.hpp"
#include "cli/logs_summary_screen.hpp"
#include "logs/time_parser.hpp"
#include "logs/wording.hpp"
#include "table/cell_text.hpp"

namespace finetooth {
namespace {

/// Unless the user has said how many. --format gives them all.
constexpr std::size_t most_rows_unasked = 50;
constexpr std::size_t most_rows_drawn = 100'000;
constexpr std::size_t most_bars_drawn = 5000;

/// The named columns, or all. Shares and times are as short as the eye wants them.
Table for_the_eye(const Table& table, const std::vector<std::string>& names) {
  std::vector<std::size_t> kept;
  kept.reserve(table.columns.size());
  for (const std::string& name : names) {
    kept.push_back(std::ranges::find(table.columns, name, &Column::name) - table.columns.begin());
  }
  for (std::size_t i = 0; names.empty() && i < table.columns.size(); ++i) kept.push_back(i);
  Table shown{.row_count = table.row_count};
  for (const std::size_t i : kept) shown.columns.push_back(table.columns[i]);
  shown.fill_row = [table, kept](std::size_t row, std::span<Cell> cells) {
    const std::vector<Cell> all = table.row(row);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const Column& column = table.columns[kept[i]];
      cells[i] = all[kept[i]];
      if (column.name == "percent" && column.type == ColumnType::real) {
        cells[i] = Decimal{std::to_string(std::llround(100 * std::get<double>(cells[i]))), 2};
      } else if (const auto* time = std::get_if<Timestamp>(&cells[i]);
                 time != nullptr && column.name != "time") {
        cells[i] = Clock::with_date(time->seconds * one_second);
      } else if (column.type == ColumnType::inferred) {
        // A pid or a port is a name, and takes no commas.
        cells[i] = is_missing(cells[i]) ? "(none)" : text_of(cells[i]);
      }
    }
  };
  return shown;
}

/// A few stragglers can squeeze all the other lines into a bar or two.
std::string suggest_closer_look(const LogTimeline& timeline) {
  std::map<std::size_t, std::uint64_t> totals;
  std::uint64_t all = 0;
  for (const LogTimeline::Series& series : timeline.series) {
    for (const auto& [bucket, lines] : series.counts) totals[bucket] += lines;
    all += series.total;
  }
  std::erase_if(totals, [&](const auto& total) { return 1000 * total.second < all; });
  if (totals.empty()) return "";
  const std::size_t first = totals.begin()->first;
  const std::size_t end = totals.rbegin()->first + 1;
  if (5 * (end - first) > timeline.buckets) return "";
  return fmt::format("To look closer, add --since '{}' --until '{}'\n",
                     Clock::with_date(timeline.time_of(first), timeline.step),
                     Clock::with_date(timeline.time_of(end), timeline.step));
}

std::string draw_timeline(const LogTimeline& timeline, bool is_grouped,
                          const TerminalStyle& style) {
  static constexpr std::array<std::string_view, 5> fills = {"█", "▓", "▒", "░", "·"};
  static constexpr std::array<std::string_view, 8> eighths = {"",  "▏", "▎", "▍",
                                                              "▌", "▋", "▊", "▉"};
  if (timeline.buckets == 0) return "";
  const std::size_t buckets = std::min(timeline.buckets, most_bars_drawn);
  const std::size_t layers = std::min(timeline.series.size(), fills.size());
  // Each layer's count includes those before it.
  std::vector<std::array<std::uint64_t, fills.size()>> stacks(buckets);
  for (std::size_t i = 0; i < timeline.series.size(); ++i) {
    for (const auto& [bucket, lines] : timeline.series[i].counts) {
      for (std::size_t layer = std::min(i, layers - 1); bucket < buckets && layer < fills.size();
           ++layer) {
        stacks[bucket][layer] += lines;
      }
    }
  }
  std::uint64_t most = 1;
  for (const auto& stack : stacks) most = std::max(most, stack.back());
  const auto painted = [&](std::size_t layer, const std::string& text) {
    return layer == 1   ? style.yellow(text)
           : layer == 2 ? style.red(text)
           : layer == 3 ? style.green(text)
                        : text;
  };

  const Time end = timeline.time_of(timeline.buckets);
  std::string text = fmt::format("Lines in each {}, {}\n", duration_text(timeline.step),
                                 span_text(timeline.start, end));
  for (std::size_t layer = 0; is_grouped && layer < layers; ++layer) {
    const bool is_rest = layer + 1 == layers && timeline.series.size() > layers;
    text += fmt::format("{} {}{}", painted(layer, std::string(fills[layer])),
                        is_rest ? counted(timeline.series.size() - layer, "other")
                                : printable(timeline.series[layer].label),
                        layer + 1 == layers ? "\n" : "   ");
  }
  const Clock clock(timeline);
  const std::size_t digits = with_commas(most).size();
  const std::size_t taken = clock.text(timeline.start, timeline.step).size() + digits + 5;
  const std::size_t room = std::max(std::min<std::size_t>(style.width, 110), taken + 10) - taken;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    const std::uint64_t total = stacks[bucket].back();
    text += fmt::format("{}  {:>{}}", clock.text(timeline.time_of(bucket), timeline.step),
                        with_commas(total), digits);
    if (total > 0) text += "  ";
    std::size_t drawn = 0;
    for (std::size_t layer = 0; layer < layers; ++layer) {
      std::string cells;
      for (; drawn < stacks[bucket][layer] * room / most; ++drawn) cells += fills[layer];
      if (!cells.empty()) text += painted(layer, cells);
    }
    const std::size_t rest = is_grouped ? 0 : total * room * 8 / most % 8;
    (text += eighths[drawn == 0 && total > 0 ? std::max<std::size_t>(rest, 1) : rest]) += '\n';
  }
  if (buckets < timeline.buckets)
    text += style.faint("… " + counted(timeline.buckets - buckets, "more bucket")) + '\n';
  return text + suggest_closer_look(timeline);
}

std::string draw_rows(LogVerb verb, const LogResult& result, const LogOptions& options,
                      const TerminalStyle& style) {
  const Table& table = result.table;
  const std::size_t most = options.top ? most_rows_drawn : most_rows_unasked;
  std::vector<std::string> names;
  if (verb == LogVerb::templates) {
    names = {"count", "percent", "template"};
    if (table.row_count > 0 && !is_missing(table.row(0)[4]))
      names.insert(names.begin() + 2, "first");
  }
  const std::string drawn = draw_table(for_the_eye(table, names), style, most);
  return table.row_count <= most ? drawn
                                 : drawn + style.faint("--format csv prints them all.") + '\n';
}

std::string draw_preview(const LogResult& result, const TerminalStyle& style) {
  const auto names = result.table.columns | std::views::transform(&Column::name);
  return draw_table(result.table, style) +
         printable(fmt::format("Columns: {}", fmt::join(names, ", "))) + '\n' +
         style.faint(
             "These are the first rows. -o FILE or --format csv|json|jsonl gives them all.") +
         '\n';
}

}  // namespace

void print_log_result(LogVerb verb, const LogResult& result, const LogOptions& options,
                      const TerminalStyle& style, Sink& out) {
  if (verb == LogVerb::parse && options.outputs.empty())
    return out.write(draw_preview(result, style));

  std::string text = style.bold(input_text(result)) + '\n' + describe_skipped(result.skipped);
  if (verb == LogVerb::summary) {
    text += draw_log_summary(result, style);
  } else if (verb == LogVerb::timeline) {
    text += draw_timeline(*result.timeline, !options.by.empty(), style);
  } else if (verb != LogVerb::show && verb != LogVerb::parse) {
    text += '\n' + draw_rows(verb, result, options, style);
  }
  if (!options.outputs.empty())
    text += printable(fmt::format("Wrote {}", fmt::join(options.outputs, ", "))) + '\n';
  out.write(text);
}

std::string describe_untimed_lines(const LogResult& result) {
  const bool none_has = result.lines_without_time == result.matched;
  return fmt::format(
      "left out {} with no time{}", counted(result.lines_without_time, "line"),
      none_has ? "; --log-format, or --pattern with a group named time, says where it is" : "");
}

}  // namespace finetooth
