#include "triage/layout/layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "audit/partition.hpp"
#include "storage/glob.hpp"
#include "triage/layout/file_labels.hpp"
#include "triage/layout/time_order.hpp"
#include "triage/names.hpp"

namespace finetooth {
namespace {

/// Some ids and random names look like dates, but never nearly all of them.
constexpr double least_dated_share = 0.8;

bool name_tells_more(const PathDate& name, const PathDate& folder, std::size_t common_size) {
  if (name.grain == Grain::none) return false;
  const bool is_shared =
      folder.grain == Grain::none ||
      folder.parts[static_cast<std::size_t>(folder.grain) - 1].offset < common_size;
  return refines(name, folder) || (is_shared && folder.grain < Grain::day);
}

Grain common_grain(std::span<const PathDate> dates) {
  std::array<std::size_t, 5> with_grain{};
  std::set<int> guessed_hours;
  for (const PathDate& date : dates) {
    ++with_grain[static_cast<std::size_t>(date.grain)];
    if (date.hour_is_guess) guessed_hours.insert(date.parts.back().value);
  }
  // Numbers that stop well short of 23, or go beyond it, count files.
  const bool has_hours =
      guessed_hours.empty() || (*guessed_hours.rbegin() >= 18 && with_grain[3] == 0);
  std::size_t count = 0;
  for (const Grain grain : {Grain::hour, Grain::day, Grain::month, Grain::year}) {
    count += with_grain[static_cast<std::size_t>(grain)];
    if (count >= least_dated_share * dates.size() && (grain != Grain::hour || has_hours)) {
      return grain;
    }
  }
  return Grain::none;
}

class LayoutBuilder {
 public:
  LayoutBuilder(const DataSet& data, std::span<const std::uint32_t> files) : data_(data) {
    places_.reserve(files.size());
    for (const std::uint32_t file : files) places_.push_back({.file = file});
    layout_.common_size = common_folder(path_of(places_.front()), path_of(places_.back())).size();
  }

  Layout build() && {
    read_dates();
    assign_series();
    const auto by_path = [&](const Place& left, const Place& right) {
      return natural_less(path_of(left), path_of(right));
    };
    if (!std::ranges::is_sorted(places_, by_path)) std::ranges::stable_sort(places_, by_path);
    assign_moments();
    const auto key = [](const Place& place) { return std::pair(place.series, place.moment); };
    if (!std::ranges::is_sorted(places_, {}, key)) std::ranges::stable_sort(places_, {}, key);
    layout_.places = std::move(places_);
    return std::move(layout_);
  }

 private:
  const std::string& path_of(const Place& place) const { return data_.files[place.file].path; }

  /// Sets the periods, and the streams as far as folders tell them.
  void read_dates() {
    std::vector<PathDate> dates, finer_dates;
    std::map<std::string, std::uint32_t> streams;
    std::string_view folders = "?";
    FolderDate folder;
    std::uint32_t stream = 0;
    for (Place& place : places_) {
      const std::string& path = path_of(place);
      if (folders != folder_of(path)) {
        folder = read_folders(folders = folder_of(path), layout_.common_size);
        stream = streams.try_emplace(folder.keys, streams.size()).first->second;
      }
      place.stream = stream;
      dates.push_back(folder.date);
      const PathDate name = read_name(path).date;
      const bool tells_more = name_tells_more(name, folder.date, layout_.common_size);
      finer_dates.push_back(tells_more ? name : PathDate());
    }
    layout_.grain = common_grain(dates);
    if (const Grain finer = common_grain(finer_dates); finer > layout_.grain) {
      layout_.grain = finer;
      layout_.dates_are_in_names = true;
      dates = std::move(finer_dates);
    }
    if (layout_.grain == Grain::none) return use_folders_as_streams();
    for (std::size_t i = 0; i < places_.size(); ++i) {
      places_[i].period = dates[i].period(layout_.grain);
    }
  }

  /// Gives back the folders that only looked like dates.
  void use_folders_as_streams() {
    std::map<std::string_view, std::uint32_t> streams;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const std::string_view folders = folder_of(path_of(places_[i]));
      places_[i].stream = i > 0 && folders == folder_of(path_of(places_[i - 1]))
                              ? places_[i - 1].stream
                              : streams.try_emplace(folders, streams.size()).first->second;
    }
  }

  void assign_series() {
    std::vector<std::string_view> paths;
    std::vector<std::uint32_t> groups;
    for (const Place& place : places_) {
      paths.emplace_back(path_of(place));
      groups.push_back(place.stream);
    }
    divide_by_label(paths, layout_.dates_are_in_names, groups);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      places_[i].series = groups[i];
      if (layout_.dates_are_in_names) places_[i].stream = groups[i];
    }
    layout_.series = std::ranges::max(groups) + 1;
  }

  void assign_moments() {
    std::vector<double> times;
    if (layout_.grain != Grain::none) {
      for (const Place& place : places_)
        times.push_back(place.period ? static_cast<double>(place.period.start) : -INFINITY);
    }
    if (std::ranges::adjacent_find(times, std::not_equal_to()) == times.end()) {
      const TimeOrder order = read_times(data_, places_);
      layout_.knows_time = order != TimeOrder::unknown;
      times.clear();
      if (order == TimeOrder::other) {
        std::ranges::transform(places_, std::back_inserter(times), &Place::last_time);
      }
    }
    layout_.is_ordered = !times.empty() || layout_.series == 1 || is_numbered();
    if (times.empty()) {
      times.resize(places_.size());
      std::iota(times.begin(), times.end(), 0);
    }
    const double last = std::ranges::max(times);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      places_[i].is_timeless = std::isinf(times[i]);
      if (places_[i].is_timeless) times[i] = last;
    }
    std::vector<double> moments = times;
    if (!std::ranges::is_sorted(moments)) std::ranges::sort(moments);
    moments.erase(std::ranges::unique(moments).begin(), moments.end());
    layout_.moments = moments.size();
    for (std::size_t i = 0; i < places_.size(); ++i) {
      places_[i].moment = moments.size() > i && moments[i] == times[i]
                              ? i
                              : std::ranges::lower_bound(moments, times[i]) - moments.begin();
    }
  }

  /// Whether the top folders count something that comes in turn, as 0017/ and batch=17/ do.
  bool is_numbered() const {
    const std::string_view below =
        std::string_view(path_of(places_[0])).substr(layout_.common_size);
    const std::string_view top = below.substr(0, below.find('/'));
    const std::vector<std::string> words = words_of(top.substr(0, top.find('=')));
    return words.empty() || std::ranges::any_of(words, [](const std::string& word) {
             return is_one_of(word, {"batch", "run", "load", "version", "v", "snapshot", "epoch",
                                     "day", "week", "w", "month", "quarter", "q", "hour", "date"});
           });
  }

  const DataSet& data_;
  std::vector<Place> places_;
  Layout layout_;
};

}  // namespace

Layout lay_out(const DataSet& data, std::span<const std::uint32_t> files) {
  return LayoutBuilder(data, files).build();
}

PathDate date_of(const DataSet& data, const Layout& layout, const Place& place) {
  const std::string& path = data.files[place.file].path;
  return layout.dates_are_in_names ? read_name(path).date
                                   : read_folders(folder_of(path), layout.common_size).date;
}

}  // namespace finetooth
