#include "logs/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/printable.hpp"
#include "logs/time_steps.hpp"
#include "logs/verbs.hpp"
#include "table/cell_text.hpp"

namespace finetooth {
namespace {

std::string length_text(Time length) {
  const Time seconds = length / one_second;
  if (seconds < 60) return fmt::format("{:.3g}s", static_cast<double>(length) / one_second);
  if (seconds < 3600) return fmt::format("{}m {}s", seconds / 60, seconds % 60);
  if (seconds < 86400) return fmt::format("{}h {}m", seconds / 3600, seconds / 60 % 60);
  return fmt::format("{}d {}h", seconds / 86400, seconds / 3600 % 24);
}

}  // namespace

Clock::Clock(Time first, Time last) {
  if (const Time day = round_down(first, one_day); day == round_down(last, one_day))
    only_day_ = day;
}

std::string Clock::with_date(Time time, Time precision) {
  const Time whole = round_down(time, one_second);
  std::string text = text_of(Timestamp{whole / one_second});
  std::ranges::replace(text, 'T', ' ');
  if (precision % one_second == 0) return text;
  const std::string fraction = fmt::format(".{:06}", time - whole);
  return text + fraction.substr(0, precision % 1000 == 0 ? 4 : 7);
}

std::string Clock::text(Time time, Time precision) const {
  const std::string text = with_date(time, precision);
  return round_down(time, one_day) == only_day_ ? text.substr(text.find(' ') + 1) : text;
}

std::string span_text(Time first, Time last) {
  return fmt::format("{} to {} UTC ({})", Clock::with_date(first), Clock(first, last).text(last),
                     length_text(last - first));
}

std::string share_text(std::uint64_t part, std::uint64_t whole) {
  const double percent = percent_of(part, whole);
  if (part > 0 && percent < 0.05) return "<0.1%";
  return part < whole && percent >= 99.95 ? ">99.9%" : fmt::format("{:.1f}%", percent);
}

std::string input_text(const LogResult& result) {
  std::vector<std::string> parts = {counted(result.files, "file")};
  if (result.bytes > 0) parts.push_back(byte_size(result.bytes));
  parts.push_back(counted(result.lines, "line"));
  if (result.matched.value_or(result.lines) != result.lines) {
    parts.back() += fmt::format(" ({} matched)", with_commas(*result.matched));
  }
  if (!result.formats.empty())
    parts.push_back(fmt::format("read as {}", fmt::join(result.formats, " and ")));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string clients_text(const LogSummary::Template& each) {
  std::vector<std::string> parts;
  for (const auto& [name, lines] : each.clients) {
    if (10 * lines >= each.lines)
      parts.push_back(fmt::format("{} {:.0f}%", name, percent_of(lines, each.lines)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string burst_text(const LogSummary::Burst& burst) {
  return fmt::format("{}, {:.1f} times the usual rate", counted(burst.lines, "line"),
                     burst.times_usual);
}

std::string incident_counts_text(const LogSummary& summary) {
  std::vector<std::string> parts;
  parts.reserve(summary.incident_counts.size());
  for (const auto& [kind, count] : summary.incident_counts) parts.push_back(counted(count, kind));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string place_text(const LogPlace& place, const LogResult& result) {
  return result.files == 1 ? fmt::format("line {}", place.line_number)
                           : fmt::format("{}:{}", place.file, place.line_number);
}

bool repeats_assertion(const LogSummary::Incident& incident) {
  return incident.kind == "LBUG" && !incident.lead_up.empty() &&
         incident.lead_up.back().message.find("ASSERTION(") != std::string::npos;
}

}  // namespace finetooth
