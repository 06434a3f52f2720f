#include "triage/layout/time_order.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "triage/compare/median.hpp"
#include "triage/names.hpp"
#include "triage/numbers.hpp"

namespace finetooth {
namespace {

constexpr std::size_t most_sampled = 200;

/// In seconds since the epoch.
struct Span {
  double first;
  double last;
};

/// In whichever unit makes it a time of this era, so that a faulty file keeps its place. Else NaN.
double plausible_seconds(double time) {
  for (const double factor : {1.0, 1e-3, 1e-6, 1e-9, 1e3, 1e6, 1e9}) {
    if (time * factor > 6e8 && time * factor < 3e9) return time * factor;
  }
  return NAN;
}

std::optional<Span> span_of(const ColumnProfile& column, const ValueType& type) {
  using enum ValueKind;
  if (type.kind != timestamp && type.kind != date && type.kind != integer) return std::nullopt;
  const double first = plausible_seconds(number_of(column.min, type));
  const double last = plausible_seconds(number_of(column.max, type));
  if (std::isnan(first) || std::isnan(last)) return std::nullopt;
  return Span{std::min(first, last), std::max(first, last)};
}

/// How many files' lengths the middle of the data set spans: large if files follow each other.
double succession_of(const std::vector<Span>& spans) {
  std::vector<double> lasts;
  lasts.reserve(spans.size());
  for (const Span& span : spans) lasts.push_back(span.last);
  const double length = median_of(spans, [](const Span& span) { return span.last - span.first; });
  return (quantile(lasts, 0.9) - quantile(lasts, 0.1)) / (length + 1);
}

bool is_in_order(const std::vector<Span>& spans) {
  const std::size_t lag = std::max<std::size_t>(1, spans.size() / 8);
  std::size_t rising = 0;
  for (std::size_t i = lag; i < spans.size(); ++i) rising += spans[i].last >= spans[i - lag].last;
  return rising >= 0.9 * (spans.size() - lag);
}

struct OrderingColumn {
  /// Empty if there is none.
  std::string_view name;
  bool agrees_with_paths = false;
};

/// The column whose times tell the files apart best.
OrderingColumn ordering_column(const DataSet& data, std::span<const Place> places) {
  std::map<std::string_view, std::vector<Span>> spans;
  std::size_t sampled = 0;
  for (std::size_t i = 0; i < places.size(); i += places.size() / most_sampled + 1, ++sampled) {
    const FileProfile& file = data.files[places[i].file].profile;
    for (const ColumnProfile& column : file.columns) {
      const auto& [name, type] = file.field_of(column);
      const auto span = span_of(column, type);
      // A small integer is no time, though a thousand times it would be.
      if (span && (type.kind != ValueKind::integer ||
                   (number_of(column.max, type) >= span->last / 2 && !names_an_identifier(name)))) {
        spans[name].push_back(*span);
      }
    }
  }
  std::string_view best;
  // Among customers, only the large ones have several files that follow each other.
  double highest = std::ranges::max(places, {}, &Place::series).series > 0 ? 0.5 : 2;
  for (const auto& [name, its_spans] : spans) {
    if (its_spans.size() < std::max(4.0, 0.6 * sampled)) continue;
    if (const double succession = succession_of(its_spans); succession > highest) {
      best = name;
      highest = succession;
    }
  }
  return {best, !best.empty() && is_in_order(spans[best])};
}

}  // namespace

TimeOrder read_times(const DataSet& data, std::span<Place> places) {
  const auto [name, agrees_with_paths] = ordering_column(data, places);
  if (name.empty()) return TimeOrder::unknown;
  for (Place& place : places) {
    const FileProfile& file = data.files[place.file].profile;
    const auto column = std::ranges::find_if(
        file.columns, [&](const ColumnProfile& each) { return file.field_of(each).name == name; });
    const auto span =
        column == file.columns.end() ? std::nullopt : span_of(*column, file.field_of(*column).type);
    if (!span) continue;
    place.first_time = span->first;
    place.last_time = span->last;
  }
  return agrees_with_paths ? TimeOrder::as_placed : TimeOrder::other;
}

}  // namespace finetooth
