#include "html/audit_slices.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>

#include "triage/names.hpp"
#include "triage/numbers.hpp"

namespace finetooth {
namespace {

/// About one for each pixel, and fewer if the columns would make the page large.
std::size_t most_slices(const DataSet& data) {
  return std::clamp<std::size_t>(100'000 / (data.columns.size() + 1), 40, 1000);
}

bool is_time(const ValueType& type) {
  return type.kind == ValueKind::date || type.kind == ValueKind::timestamp;
}

struct Tally {
  std::uint32_t files = 0;
  double values = 0, nulls = 0, nans = 0, distinct = 0, finite = 0, sum = 0;
  double min = NAN, max = NAN;

  void add(const ColumnProfile& column, const ValueType& type, bool plots_times) {
    ++files;
    values += column.values;
    nulls += column.nulls;
    nans += column.nans;
    distinct += column.distinct;
    if (plots_times ? !is_time(type) : !type.is_number()) return;
    min = std::fmin(min, number_of(column.min, type));
    max = std::fmax(max, number_of(column.max, type));
    if (const double count = column.values - non_finite(column); count > 0 && !plots_times) {
      finite += count;
      sum += mean_of_finite(column, type) * count;
    }
  }

  double operator[](Metric metric) const {
    if (files == 0) return NAN;
    switch (metric) {
      case Metric::nulls:
        return nulls;
      case Metric::null_rate:
        return nulls / (nulls + values);
      case Metric::distinct:
        return distinct / files;
      case Metric::min:
        return min;
      case Metric::max:
        return max;
      case Metric::sum:
        return finite > 0 ? sum : NAN;
      case Metric::mean:
        return sum / finite;
      case Metric::nans:
        return nans;
    }
    return NAN;
  }
};

/// For each column, whether more files have times in it than numbers. One axis cannot show both.
std::vector<bool> columns_of_times(const DataSet& data) {
  std::unordered_map<const Schema*, std::int64_t> files;
  for (const FileResult& file : data.files) ++files[file.profile.schema.get()];
  std::vector<std::int64_t> lead(data.columns.size());
  for (const auto& [schema, facts] : data.schemas) {
    for (std::size_t field = 0; field < facts.columns.size(); ++field) {
      const ValueType& type = schema->fields[field].type;
      lead[facts.columns[field]] += files[schema] * (int{is_time(type)} - int{type.is_number()});
    }
  }
  return lead | std::views::transform([](std::int64_t each) { return each > 0; }) |
         std::ranges::to<std::vector>();
}

}  // namespace

Slicing slice_data_set(const DataSet& data, std::span<const Finding> findings,
                       std::size_t common_size) {
  Slicing slicing;
  slicing.is_by_file = std::ranges::all_of(
      data.files, [&](const FileResult& it) { return it.partition == data.files[0].partition; });
  const auto name_of_file = [&](const FileResult& file) -> std::string_view {
    return slicing.is_by_file ? std::string_view(file.path).substr(common_size) : file.partition;
  };
  const auto name_of_finding = [&](const Finding& finding) {
    return finding.file ? name_of_file(data.files[*finding.file]) : finding.partition;
  };

  std::unordered_map<std::string_view, std::uint32_t> slice_by_name;
  std::vector<std::string_view> names;
  const auto note = [&](std::string_view name) {
    if (slice_by_name.try_emplace(name).second) names.push_back(name);
  };
  for (const FileResult& file : data.files) note(name_of_file(file));
  for (const Finding& finding : findings) note(name_of_finding(finding));
  std::ranges::stable_sort(names, natural_less);

  const std::size_t run = names.empty() ? 1 : (names.size() - 1) / most_slices(data) + 1;
  for (std::size_t i = 0; i < names.size(); i += run) {
    const auto members = std::span(names).subspan(i, std::min(run, names.size() - i));
    for (const std::string_view name : members) slice_by_name[name] = slicing.slices.size();
    slicing.slices.push_back(
        {std::string(members.front()), std::string(members.back()), members.size()});
  }
  for (const FileResult& file : data.files) {
    slicing.slice_of_file.push_back(slice_by_name[name_of_file(file)]);
  }
  for (const Finding& finding : findings) {
    slicing.slice_of_finding.push_back(slice_by_name[name_of_finding(finding)]);
  }
  return slicing;
}

std::vector<ColumnSeries> series_of(const DataSet& data,
                                    std::span<const std::uint32_t> slice_of_file,
                                    std::size_t slices) {
  const std::vector<bool> are_times = columns_of_times(data);
  std::vector<std::vector<Tally>> tallies(data.columns.size(), std::vector<Tally>(slices));
  for (std::size_t index = 0; index < data.files.size(); ++index) {
    const FileResult& file = data.files[index];
    if (file.failure) continue;
    const SchemaFacts& schema = data.schema_of(file);
    for (const ColumnProfile& profile : file.profile.columns) {
      const std::uint32_t column = schema.columns[profile.field];
      tallies[column][slice_of_file[index]].add(profile, file.profile.field_of(profile).type,
                                                are_times[column]);
    }
  }

  std::vector<ColumnSeries> series(data.columns.size());
  for (std::size_t column = 0; column < series.size(); ++column) {
    series[column].is_time = are_times[column];
    for (const Tally& tally : tallies[column]) {
      series[column].files.push_back(tally.files);
      for (std::size_t i = 0; i < all_metrics.size(); ++i) {
        series[column].metrics[i].push_back(tally[all_metrics[i]]);
      }
    }
  }
  return series;
}

}  // namespace finetooth
