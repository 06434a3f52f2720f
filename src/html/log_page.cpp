#include "html/log_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "base/printable.hpp"
#include "html/page.hpp"
#include "logs/time_parser.hpp"
#include "logs/time_steps.hpp"
#include "logs/wording.hpp"

namespace finetooth {
namespace {

using nlohmann::json;

/// As many as page.css has.
constexpr std::size_t colours = 7;
constexpr std::size_t most_bars = 600;
constexpr std::size_t most_time_labels = 7;
constexpr std::size_t incidents_unfolded = 3;

/// 2, 4, 6 and so on, times a power of ten, so that half of it is round too.
std::uint64_t round_ceiling(std::uint64_t count) {
  for (std::uint64_t scale = 1;; scale *= 10) {
    for (const std::uint64_t leading : {2, 4, 6, 8, 10, 12, 16}) {
      if (leading * scale >= count) return leading * scale;
    }
  }
}

/// Stacked bars. Series from `named` on are drawn as one, as are buckets too many to tell apart.
json chart_of(const LogTimeline& timeline, std::size_t named) {
  if (timeline.buckets == 0) return nullptr;
  named = std::min({named, timeline.series.size(), colours});
  const std::size_t merged = (timeline.buckets + most_bars - 1) / most_bars;
  const std::size_t bar_count = (timeline.buckets + merged - 1) / merged;
  std::vector<std::vector<std::uint64_t>> stacks(bar_count, std::vector<std::uint64_t>(named + 1));
  std::vector<std::uint64_t> totals(bar_count);
  std::uint64_t others = 0;
  for (std::size_t i = 0; i < timeline.series.size(); ++i) {
    for (const auto& [bucket, lines] : timeline.series[i].counts) {
      stacks[bucket / merged][std::min(i, named)] += lines;
      totals[bucket / merged] += lines;
    }
    if (i >= named) others += timeline.series[i].total;
  }

  const std::uint64_t top = round_ceiling(std::ranges::max(totals));
  const Time step = timeline.step * merged;
  const Clock clock(timeline);
  const auto label_of = [&](std::size_t series) {
    return series < named ? printable(timeline.series[series].label) : "other";
  };
  const auto colour_of = [&](std::size_t series) {
    return series < named ? std::to_string(series) : "other";
  };
  json chart = {{"top", with_commas(top)},
                {"middle", with_commas(top / 2)},
                {"step", duration_text(step)},
                {"bars", json::array()},
                {"legend", json::array()}};
  const Time label_step = std::max(
      step, step_for(timeline.start, timeline.time_of(timeline.buckets - 1), most_time_labels));
  for (std::size_t bar = 0; bar < bar_count; ++bar) {
    const Time time = timeline.time_of(bar * merged);
    json parts = json::array();
    for (std::size_t series = 0; series <= named; ++series) {
      if (stacks[bar][series] == 0) continue;
      parts.push_back(
          {{"colour", colour_of(series)},
           {"lines", stacks[bar][series]},
           {"tip", label_of(series).empty() ? ""
                                            : fmt::format("{}: {}", label_of(series),
                                                          with_commas(stacks[bar][series]))}});
    }
    // The first bar from each round time on, unless the page's edge would cut its label.
    const bool labelled =
        bar_count == 1 || (time - round_down(time, label_step) < step && 10 * bar < 9 * bar_count);
    chart["bars"].push_back(
        {{"tip", fmt::format("{}: {}", Clock::with_date(time, step), counted(totals[bar], "line"))},
         {"height", fmt::format("{:.2f}", 100.0 * totals[bar] / top)},
         {"label", labelled ? clock.text(time, step) : ""},
         {"parts", std::move(parts)}});
  }
  for (std::size_t series = 0; series < named + (others > 0 ? 1 : 0); ++series) {
    chart["legend"].push_back(
        {{"colour", colour_of(series)},
         {"label", label_of(series)},
         {"lines", with_commas(series < named ? timeline.series[series].total : others)}});
  }
  return chart;
}

class SummaryValues {
 public:
  explicit SummaryValues(const LogResult& result)
      : result_(result), summary_(*result.summary), clock_(*result.timeline) {}

  void add_to(json& page) const {
    page["tiles"] = tiles();
    page["off_timeline"] =
        summary_.lines_off_timeline > 0 ? counted(summary_.lines_off_timeline, "line") : "";
    page["bursts"] = each(summary_.bursts, [&](const LogSummary::Burst& burst) -> json {
      const Time step = result_.timeline->step;
      return {{"when", clock_.text(burst.start, step) + " to " + clock_.text(burst.end, step)},
              {"size", burst_text(burst)},
              {"share", share_text(burst.main_template.lines, burst.lines)},
              {"text", printable(burst.main_template.name)}};
    });
    page["has_times"] = summary_.first.has_value();
    page["template_count"] = with_commas(summary_.template_count);
    page["top"] = templates(summary_.top_templates);
    page["rare"] = templates(summary_.rare_templates);
    page["errors"] = templates(summary_.first_errors);
    page["rankings"] = json::array();
    add_ranking("Levels", summary_.levels, page);
    add_ranking("Subsystems", summary_.subsystems, page);
    add_ranking("Busiest sources", summary_.sources, page);
    add_ranking("Busiest clients", summary_.clients, page);
    page["incident_counts"] = incident_counts_text(summary_);
    page["incidents"] = incidents();
  }

 private:
  static json each(const auto& items, const auto& convert) {
    json all = json::array();
    for (const auto& item : items) all.push_back(convert(item));
    return all;
  }

  std::uint64_t lines() const { return *result_.matched; }

  json tiles() const {
    json tiles = json::array();
    const auto add = [&](std::uint64_t count, std::string_view noun, const char* tone) {
      const std::string text = counted(count, noun);
      tiles.push_back({{"figure", with_commas(count)},
                       {"label", text.substr(text.find(' ') + 1)},
                       {"tone", tone}});
    };
    add(lines(), "line", "");
    add(summary_.template_count, "template", "");
    for (const auto& [level, count] : summary_.levels) {
      if (level == "fatal" || level == "error") add(count, level + " line", "error");
      if (level == "warning") add(count, "warning", "warning");
    }
    for (const auto& [kind, count] : summary_.incident_counts) add(count, kind, "error");
    if (summary_.unparsed_lines > 0) add(summary_.unparsed_lines, "unparsed line", "warning");
    return tiles;
  }

  json templates(const std::vector<LogSummary::Template>& all) const {
    return each(all, [&](const LogSummary::Template& one) -> json {
      const std::size_t rank = &one - all.data();
      return {{"text", printable(one.text)},
              {"example", printable(one.example)},
              {"colour", rank < colours ? std::to_string(rank) : "other"},
              {"lines", with_commas(one.lines)},
              {"share", share_text(one.lines, lines())},
              {"first", one.first ? clock_.text(*one.first) : ""},
              {"last", one.last ? clock_.text(*one.last) : ""},
              {"place", printable(place_text(one.place, result_))},
              {"clients", printable(clients_text(one))}};
    });
  }

  void add_ranking(const char* title, const std::vector<LogSummary::Count>& counts,
                   json& page) const {
    if (counts.empty()) return;
    page["rankings"].push_back(
        {{"title", title}, {"rows", each(counts, [&](const LogSummary::Count& count) -> json {
                              return {{"name", printable(count.name)},
                                      {"lines", with_commas(count.lines)},
                                      {"share", share_text(count.lines, lines())},
                                      {"width", 100 * count.lines / lines()}};
                            })}});
  }

  json incidents() const {
    const auto line = [&](const LogSummary::Line& one) -> json {
      return {{"time", clock_.text(one.time, 1)},
              {"link", one.link},
              {"source", printable(one.source)},
              {"message", printable(one.message)},
              {"place", printable(place_text(one.place, result_))}};
    };
    std::size_t unfolded = 0;
    return each(summary_.incidents, [&](const LogSummary::Incident& incident) -> json {
      return {{"kind", incident.kind},
              {"open", !repeats_assertion(incident) && unfolded++ < incidents_unfolded},
              {"who", printable(incident.client.empty() ? fmt::format("thread {}", incident.pid)
                                                        : incident.client)},
              {"line", line(incident.line)},
              {"lead_up", each(incident.lead_up, line)}};
    });
  }

  const LogResult& result_;
  const LogSummary& summary_;
  Clock clock_;
};

std::string filters_text(const LogOptions& options) {
  std::vector<std::string> filters = options.where;
  for (const std::string& word : options.words) filters.push_back("the word " + word);
  for (const std::string& regex : options.grep) filters.push_back("a match of " + regex);
  if (!options.since.empty()) filters.push_back("time>=" + options.since);
  if (!options.until.empty()) filters.push_back("time<" + options.until);
  return filters.empty() ? "" : fmt::format(" · only lines with {}", fmt::join(filters, " and "));
}

}  // namespace

std::string log_page(const LogResult& result, const LogOptions& options) {
  const std::vector<std::string>& paths = options.inputs.paths;
  std::string name = paths.empty()          ? "a list of logs"
                     : paths.front() == "-" ? "standard input"
                                            : paths.front();
  if (paths.size() > 1) name += fmt::format(" and {} more", paths.size() - 1);
  const LogTimeline& timeline = *result.timeline;
  std::string subtitle = input_text(result);
  if (result.summary ? result.summary->first.has_value() : timeline.buckets > 0) {
    subtitle +=
        " · " + (result.summary ? span_text(*result.summary->first, *result.summary->last)
                                : span_text(timeline.start, timeline.time_of(timeline.buckets)));
  }

  json page = {{"title", printable((result.summary ? "Summary of " : "Timeline of ") + name)},
               {"subtitle", printable(subtitle + filters_text(options))},
               {"gaps", json::array()},
               {"chart", chart_of(timeline, result.summary ? result.summary->top_templates.size()
                                                           : colours)}};
  for (const std::string& gap : result.gaps) page["gaps"].push_back(printable(gap));
  if (!result.summary) {
    page["by"] = printable(fmt::to_string(fmt::join(options.by, ", ")));
    page["untimed"] =
        result.lines_without_time > 0 ? counted(result.lines_without_time, "line") : "";
    return render_page("log_timeline.html", page);
  }
  SummaryValues(result).add_to(page);
  return render_page("log_summary.html", page);
}

}  // namespace finetooth
