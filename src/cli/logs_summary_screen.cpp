#include "cli/logs_summary_screen.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/printable.hpp"
#include "logs/time_parser.hpp"
#include "logs/time_steps.hpp"
#include "logs/wording.hpp"

namespace finetooth {
namespace {

class SummaryScreen {
 public:
  SummaryScreen(const LogResult& result, const TerminalStyle& style)
      : result_(result),
        summary_(*result.summary),
        timeline_(*result.timeline),
        style_(style),
        clock_(timeline_) {}

  std::string draw() && {
    draw_overview();
    draw_timeline();
    draw_top_templates();
    draw_examples("First errors", summary_.first_errors);
    draw_examples("Rare templates", summary_.rare_templates);
    draw_incidents();
    return std::move(text_);
  }

 private:
  std::uint64_t lines() const { return *result_.matched; }

  template <class Item>
  std::span<const Item> first(std::size_t on_a_screen, const std::vector<Item>& all) const {
    return std::span(all).first(style_.width == SIZE_MAX ? all.size()
                                                         : std::min(on_a_screen, all.size()));
  }

  std::string fitted(std::string_view line) const {
    std::string shown = printable(line);
    if (shown.size() <= style_.width) return shown;
    const std::string cut = fmt::format("{:.{}}", shown, style_.width - 1);
    return cut == shown ? shown : cut + "…";
  }
  void add(std::string_view line) { (text_ += fitted(line)) += '\n'; }
  void add_faint(std::string_view line) { (text_ += style_.faint(fitted(line))) += '\n'; }
  void add_heading(std::string_view line) { text_ += '\n' + style_.bold(fitted(line)) + '\n'; }

  std::string time_text(std::optional<Time> time, Time precision = one_second) const {
    return time ? clock_.text(*time, precision) + "  " : "";
  }

  /// As many as fit on one line.
  void add_list(std::string_view label, const std::vector<LogSummary::Count>& counts,
                bool as_shares) {
    if (counts.empty()) return;
    std::string line = fmt::format("{:<12}", label);
    for (const auto& count : std::span(counts).first(std::min<std::size_t>(counts.size(), 6))) {
      const std::string item =
          fmt::format("{}{} {}", &count == counts.data() ? "" : ", ", count.name,
                      as_shares ? share_text(count.lines, lines()) : with_commas(count.lines));
      if (&count != counts.data() && line.size() + item.size() > style_.width) break;
      line += item;
    }
    add(line);
  }

  void draw_overview() {
    if (summary_.first) add("Span        " + span_text(*summary_.first, *summary_.last));
    add_list("Levels", summary_.levels, false);
    if (summary_.unparsed_lines > 0) add("Unparsed    " + counted(summary_.unparsed_lines, "line"));
    add_list("Subsystems", summary_.subsystems, true);
    add_list("Sources", summary_.sources, true);
    add_list("Clients", summary_.clients, true);
  }

  /// In order of time.
  std::vector<LogSummary::Burst> largest_bursts() const {
    std::vector<LogSummary::Burst> bursts = summary_.bursts;
    std::ranges::stable_sort(bursts, std::greater(), &LogSummary::Burst::lines);
    bursts.resize(first(2, bursts).size());
    std::ranges::sort(bursts, {}, &LogSummary::Burst::start);
    return bursts;
  }

  void draw_timeline() {
    static constexpr std::array<std::string_view, 9> heights = {" ", "▁", "▂", "▃", "▄",
                                                                "▅", "▆", "▇", "█"};
    if (timeline_.buckets < 2) return;
    const std::vector<std::uint64_t> totals = bucket_totals(timeline_);
    const std::uint64_t most = std::ranges::max(totals);
    add_heading(fmt::format("Lines in each {} from {}, at most {}", duration_text(timeline_.step),
                            Clock::with_date(timeline_.start, timeline_.step), with_commas(most)));
    for (const std::uint64_t row : {8, 0}) {
      std::string bars = "  ";
      for (const std::uint64_t total : totals) {
        bars += heights[std::clamp((16 * total + most - 1) / most, row, row + 8) - row];
      }
      add(bars.substr(0, bars.find_last_not_of(' ') + 1));
    }
    for (const LogSummary::Burst& burst : largest_bursts()) {
      const auto main = std::ranges::find(summary_.top_templates, burst.main_template.name,
                                          &LogSummary::Template::text);
      std::string line =
          fmt::format("  Burst {} to {}: {}", clock_.text(burst.start, timeline_.step),
                      clock_.text(burst.end, timeline_.step), burst_text(burst));
      if (burst.main_template.lines > 0) {
        line += fmt::format("; {} are #{}", share_text(burst.main_template.lines, burst.lines),
                            main - summary_.top_templates.begin() + 1);
      }
      text_ += style_.yellow(fitted(line)) + '\n';
    }
    if (summary_.lines_off_timeline > 0) {
      add_faint(fmt::format("  Not drawn: {} far in time from the rest",
                            counted(summary_.lines_off_timeline, "line")));
    }
  }

  void draw_top_templates() {
    if (summary_.top_templates.empty()) return;
    add_heading(fmt::format("Top templates of {}{}", with_commas(summary_.template_count),
                            summary_.first ? ", and when each began" : ""));
    const std::size_t digits = with_commas(summary_.top_templates.front().lines).size();
    int rank = 0;
    for (const LogSummary::Template& each :
         first(summary_.incidents.empty() ? 10 : 5, summary_.top_templates)) {
      const std::string figures = fmt::format(
          "{:>4} {:>6}  {:>{}}  {}", fmt::format("#{}", ++rank), share_text(each.lines, lines()),
          with_commas(each.lines), digits, time_text(each.first));
      add(figures + each.text);
      const std::string clients = clients_text(each);
      if (!clients.empty() && (rank <= 2 || style_.width == SIZE_MAX)) {
        add_faint(std::string(figures.size(), ' ') + "from " + clients);
      }
    }
  }

  void draw_examples(std::string_view heading, const std::vector<LogSummary::Template>& all) {
    if (all.empty()) return;
    add_heading(heading);
    const auto shown = first(summary_.incidents.empty() ? 5 : 2, all);
    const std::size_t digits =
        with_commas(std::ranges::max(shown, {}, &LogSummary::Template::lines).lines).size();
    for (const LogSummary::Template& each : shown) {
      add(fmt::format("  {}{:>{}}×  {}", time_text(each.first), with_commas(each.lines), digits,
                      each.example));
    }
  }

  void draw_incidents() {
    if (summary_.incidents.empty()) return;
    add_heading(incident_counts_text(summary_) + ", and what led to them");
    // A crash matters more than any number of evictions, so the first of each kind is told first.
    std::vector<const LogSummary::Incident*> order;
    for (const bool firsts : {true, false}) {
      std::vector<std::string_view> kinds_seen;
      for (const LogSummary::Incident& incident : summary_.incidents) {
        const std::string_view kind =
            repeats_assertion(incident) ? "assertion" : std::string_view(incident.kind);
        const bool is_first = !std::ranges::contains(kinds_seen, kind);
        if (is_first) kinds_seen.push_back(kind);
        if (is_first == firsts) order.push_back(&incident);
      }
    }
    const auto told = first(2, order);
    const auto listed = first(6, order);
    for (const LogSummary::Incident& incident : summary_.incidents) {
      if (!std::ranges::contains(listed, &incident)) continue;
      const std::string who = incident.client.empty() ? fmt::format("in thread {}", incident.pid)
                                                      : "of " + incident.client;
      text_ += style_.red(fitted(fmt::format(
                   "  {}{} {}, {}: {}", time_text(incident.line.time, 1000), incident.kind, who,
                   place_text(incident.line.place, result_), incident.line.message))) +
               '\n';
      if (std::ranges::contains(told, &incident) && !repeats_assertion(incident))
        draw_lead_up(incident);
    }
    if (listed.size() < order.size()) {
      add_faint(
          fmt::format("  … {} more; -o summary.html tells of each", order.size() - listed.size()));
    }
  }

  /// On a screen, the last of each kind of link, so that a busy client does not crowd out its lock.
  void draw_lead_up(const LogSummary::Incident& incident) {
    const std::vector<LogSummary::Line>& all = incident.lead_up;
    const bool has_one_link =
        std::ranges::all_of(all, [&](const auto& line) { return line.link == all.front().link; });
    for (auto line = all.begin(); line != all.end(); ++line) {
      const auto later =
          std::ranges::count(line + 1, all.end(), line->link, &LogSummary::Line::link);
      if (style_.width != SIZE_MAX && later >= (has_one_link ? 4 : 2)) continue;
      add(fmt::format("    {:>9.3f}s  {:<6}  {}: {}",
                      static_cast<double>(line->time - incident.line.time) / one_second, line->link,
                      line->source.substr(line->source.rfind(':') + 1), line->message));
    }
  }

  const LogResult& result_;
  const LogSummary& summary_;
  const LogTimeline& timeline_;
  const TerminalStyle& style_;
  Clock clock_;
  std::string text_;
};

}  // namespace

std::string draw_log_summary(const LogResult& result, const TerminalStyle& style) {
  return SummaryScreen(result, style).draw();
}

}  // namespace finetooth
