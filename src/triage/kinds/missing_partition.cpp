#include <fmt/format.h>

#include <set>

#include "audit/partition.hpp"
#include "base/printable.hpp"
#include "storage/glob.hpp"
#include "triage/compare/median.hpp"
#include "triage/kinds/kinds.hpp"
#include "triage/layout/calendar.hpp"
#include "triage/layout/partitions.hpp"
#include "triage/wording.hpp"

namespace finetooth {
namespace {

using Times = std::vector<std::int64_t>;

/// A stream with fewer rows in a period has none now and then.
constexpr double least_steady_rows = 15;

class GapReport {
 public:
  GapReport(const DataSet& data, const Layout& layout, std::vector<Finding>& findings)
      : data_(data),
        layout_(layout),
        findings_(findings),
        common_(common_folder(data.files.front().path, data.files.back().path)) {}

  /// `in_all` if every stream lacks these periods, so that they are named by their date alone.
  void add(const std::vector<DatePartition>& stream, const Times& gap, bool in_all) {
    const std::string& path = data_.files[stream.front().first().file].path;
    const PathDate date = date_of(data_, layout_, stream.front().first());
    const bool padded = is_padded(stream);
    const auto text = [&](std::int64_t start) { return period_text(start, layout_.grain); };
    const std::string message = fmt::format(
        "No files for {}, in a run that is otherwise regular. Likely a job that did not run, or a "
        "folder that was deleted.",
        gap.size() == 1 ? text(gap.front())
                        : fmt::format("{} to {}", text(gap.front()), text(gap.back())));
    for (const std::int64_t start : gap) {
      const std::string missing = date.respelled(path, layout_.grain, start, padded);
      findings_.push_back({.kind = FindingKind::missing_partition,
                           .severity = Severity::warning,
                           .observed = "no files",
                           .expected = text(start),
                           .message = message,
                           .partition = name_of(missing, text(start), in_all),
                           .absent_path = missing,
                           .strength = static_cast<double>(gap.size())});
    }
  }

 private:
  bool is_padded(const std::vector<DatePartition>& stream) const {
    return std::ranges::none_of(std::span(stream).first(std::min<std::size_t>(stream.size(), 400)),
                                [&](const DatePartition& partition) {
                                  const PathDate date = date_of(data_, layout_, partition.first());
                                  return std::ranges::any_of(
                                      date.parts, [](const auto& part) { return part.size == 1; });
                                });
  }

  std::string name_of(const std::string& path, const std::string& date, bool in_all) const {
    if (layout_.dates_are_in_names) {
      const std::string name = path.substr(std::min(common_.size(), path.size()));
      return in_all || layout_.series == 1 ? date : name;
    }
    std::string partition = partition_of(path, common_);
    if (!in_all) return partition;
    const std::string keys = read_folders(folder_of(path), layout_.common_size).keys;
    partition = '/' + partition + '/';
    for (std::size_t at = 0; at < keys.size(); at = keys.find('/', at) + 1) {
      const std::string key = '/' + keys.substr(at, keys.find('/', at) + 1 - at);
      if (const std::size_t found = partition.find(key); found != partition.npos) {
        partition.erase(found, key.size() - 1);
      }
    }
    return partition.size() > 2 ? partition.substr(1, partition.size() - 2) : date;
  }

  const DataSet& data_;
  const Layout& layout_;
  std::vector<Finding>& findings_;
  std::string common_;
};

double usual_rows(const std::vector<DatePartition>& stream) {
  return median_of(stream,
                   [](const DatePartition& each) { return static_cast<double>(each.rows); });
}

}  // namespace

void find_missing_partitions(const DataSet& data, const Layout& layout, Verdict& verdict) {
  const auto streams = date_partitions(data, layout);
  if (streams.empty()) return;
  GapReport report(data, layout, verdict.findings);

  std::set<std::int64_t> anywhere;
  for (const Place& place : layout.places) {
    if (place.period) anywhere.insert(place.period.start);
  }
  for (const Times& gap : gaps_in({anywhere.begin(), anywhere.end()}, layout.grain)) {
    report.add(streams.front(), gap, streams.size() > 1);
  }
  if (streams.size() == 1) return;

  std::vector<std::pair<const std::vector<DatePartition>*, Times>> own_gaps;
  std::size_t steady = 0, with_holes = 0;
  for (const std::vector<DatePartition>& stream : streams) {
    if (usual_rows(stream) < least_steady_rows) continue;
    ++steady;
    Times starts;
    for (const DatePartition& partition : stream) starts.push_back(partition.first().period.start);
    with_holes += std::distance(anywhere.find(starts.front()), anywhere.find(starts.back())) >=
                  std::ssize(starts);
    for (Times& gap : gaps_in(starts, layout.grain)) {
      std::erase_if(gap, [&](std::int64_t start) { return !anywhere.contains(start); });
      if (!gap.empty()) own_gaps.emplace_back(&stream, std::move(gap));
    }
  }
  // Where many customers skip days, that is their nature; unless all skip the same one.
  std::set<std::int64_t> occasions;
  for (const auto& [stream, gap] : own_gaps) occasions.insert(gap.front());
  const bool are_rare =
      with_holes <= std::max(2.0, 0.03 * steady) && own_gaps.size() <= with_holes + 1;
  if (!are_rare && (occasions.size() > 1 || own_gaps.size() < with_holes)) return;
  for (const auto& [stream, gap] : own_gaps) report.add(*stream, gap, false);
}

}  // namespace finetooth
