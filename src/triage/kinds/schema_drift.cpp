// Columns that some files lack. Those whose types differ are in type_drift.cpp.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "base/printable.hpp"
#include "triage/kinds/kinds.hpp"
#include "triage/names.hpp"
#include "triage/wording.hpp"

namespace finetooth {
namespace {

using Variant = ColumnIndex::Variant;

/// "a.b[]" gives "a" and "a.b".
std::vector<std::string_view> parents_of(std::string_view column) {
  std::vector<std::string_view> parents;
  for (std::size_t end = 0; (end = column.find_first_of(".[{", end + 1)) != column.npos;) {
    parents.push_back(column.substr(0, end));
  }
  return parents;
}

class PresenceCheck {
 public:
  PresenceCheck(const DataSet& data, const Layout& layout, const ColumnIndex& index,
                Verdict& verdict)
      : data_(data), layout_(layout), index_(index), verdict_(verdict), from_(layout.moments + 1) {
    for (const Variant& variant : index.variants()) {
      for (const std::uint32_t place : variant.places) ++from_[layout.places[place].moment];
      for (const auto& [name, type] : variant.schema->fields) {
        if (type.kind == ValueKind::null) typeless_.emplace(&variant, name);
      }
    }
    for (std::size_t column = 0; column < index.columns().size(); ++column) {
      for (const std::string_view parent : parents_of(index.name(column))) parents_.insert(parent);
    }
    for (std::size_t moment = layout.moments; moment-- > 0;) from_[moment] += from_[moment + 1];
  }

  void run() {
    std::map<std::string, std::vector<std::size_t>> spellings;
    for (std::size_t column = 0; column < index_.columns().size(); ++column) {
      spellings[lower_case(index_.name(column))].push_back(column);
    }
    for (auto& [lower, columns] : spellings) check_spellings(columns);
    report_missing();
    report_extra();
    for (const auto& [file, names] : added_) {
      verdict_.notes.push_back(fmt::format("{} {} added from {} on.", some_of(names, 4),
                                           names.size() == 1 ? "was" : "were",
                                           layout_.moment_name(data_.files[file])));
    }
  }

 private:
  std::size_t files_with(std::size_t column) const {
    std::size_t count = 0;
    for (const auto& use : index_.uses(column)) count += use.variant->places.size();
    return count;
  }

  void check_spellings(std::vector<std::size_t>& columns) {
    std::ranges::stable_sort(columns, std::greater(), [&](auto each) { return files_with(each); });
    const auto variants_with = [&](std::size_t column) {
      std::set<const Variant*> variants;
      for (const auto& use : index_.uses(column)) variants.insert(use.variant);
      return variants;
    };
    std::set<const Variant*> holders = variants_with(columns[0]);
    for (const std::size_t other : std::span(columns).subspan(1)) {
      const std::set<const Variant*> its_own = variants_with(other);
      // Two spellings in one file are two columns.
      if (std::ranges::any_of(its_own, [&](auto* variant) { return holders.contains(variant); })) {
        check_presence(other, its_own);
        continue;
      }
      for (const Variant* variant : its_own) report_renamed(*variant, other, columns[0]);
      holders.insert(its_own.begin(), its_own.end());
    }
    check_presence(columns[0], holders);
  }

  void report_renamed(const Variant& variant, std::size_t odd, std::size_t usual) {
    const std::string message = fmt::format(
        "The column is spelled {}; {} {}. Engines that match case read it as null. Likely a "
        "writer that changes the case of names.",
        index_.name(odd), others_have(files_with(usual)), index_.name(usual));
    for (const std::uint32_t place : variant.places) {
      verdict_.findings.push_back({.kind = FindingKind::schema_drift,
                                   .file = layout_.places[place].file,
                                   .column = index_.name(usual),
                                   .cause = "case",
                                   .observed = index_.name(odd),
                                   .expected = index_.name(usual),
                                   .message = message});
    }
  }

  void check_presence(std::size_t column, const std::set<const Variant*>& holders) {
    if (holders.size() == index_.variants().size()) return;
    std::vector<const Place*> present;
    for (const Variant* variant : holders) {
      for (const std::uint32_t place : variant->places) present.push_back(&layout_.places[place]);
    }
    std::ranges::sort(present, {}, [](auto* place) { return std::pair(place->moment, place); });
    const std::uint32_t first = present.front()->moment, last = present.back()->moment;
    const std::size_t files = from_[0], before = files - from_[first];
    const bool lasts = from_[last + 1] == 0;
    // Where paths are in no order of time, the first or last few files may be odd by chance.
    const bool may_evolve = layout_.is_ordered ||
                            std::min(before, present.size()) >= std::max<std::size_t>(4, files / 5);
    const bool was_added = may_evolve && before > 0 && (lasts || 2 * present.size() >= files) &&
                           3 * present.size() > from_[std::min(first + 1, last + 1)] * 2;
    if (!was_added && was_added_in_another_order(holders, present)) {
      added_[std::ranges::min(present, {}, &Place::file)->file].push_back(index_.name(column));
      return;
    }
    if (!was_added && 2 * present.size() < files) {
      for (const Place* place : present) extra_[place].push_back({column, present.size()});
      return;
    }
    if (was_added) added_[present.front()->file].push_back(index_.name(column));

    // A new column may reach one series after another.
    std::unordered_map<std::uint32_t, std::uint32_t> reached;
    for (const Place* place : present) reached.try_emplace(place->series, place->moment);
    std::vector<std::uint32_t> lacking;
    for (const Variant& variant : index_.variants()) {
      if (holders.contains(&variant) || has_typeless_parent(variant, index_.name(column))) continue;
      for (const std::uint32_t at : variant.places) {
        const Place& place = layout_.places[at];
        const auto own = reached.find(place.series);
        const std::uint32_t due = own != reached.end() ? own->second : first;
        if (was_added && (place.moment <= due || place.is_timeless)) continue;
        lacking.push_back(at);
      }
    }
    const bool may_be_new = may_be_older(lacking);
    for (const std::uint32_t at : lacking) {
      const Place& place = layout_.places[at];
      // One file may hold all the history of a small customer, from before the column came.
      const bool spans_the_change = was_added && std::isfinite(place.first_time) &&
                                    place.first_time < present.front()->last_time;
      missing_[&place].push_back({column, present.size(), may_be_new || spans_the_change});
    }
  }

  /// Where nothing tells the time, as with random names, the older files lie scattered among the
  /// newer. A few files, or one stretch of them, are not likely to be those.
  bool may_be_older(const std::vector<std::uint32_t>& places) const {
    if (layout_.knows_time || places.size() < std::max(2.0, 0.1 * from_[0])) return false;
    const auto [first, last] = std::ranges::minmax(places);
    return last - first >= places.size();
  }

  /// With no dates, the order of moments is a guess. A column may instead have come with the later
  /// paths, or with the later files of each series.
  bool was_added_in_another_order(const std::set<const Variant*>& holders,
                                  const std::vector<const Place*>& present) const {
    if (layout_.grain != Grain::none || std::min(present.size(), from_[0] - present.size()) <
                                            std::max<std::size_t>(3, from_[0] / 10))
      return false;
    const auto path_of = [&](const Place* place) -> std::string_view {
      return data_.files[place->file].path;
    };
    const std::string_view first_path = path_of(std::ranges::min(present, natural_less, path_of));
    std::unordered_map<std::uint32_t, const Place*> first_in_series;
    for (const Place* place : present) first_in_series.try_emplace(place->series, place);
    bool by_path = true, by_series = true;
    std::set<std::uint32_t> changed;
    for (const Variant& variant : index_.variants()) {
      if (holders.contains(&variant)) continue;
      for (const std::uint32_t at : variant.places) {
        const Place* place = &layout_.places[at];
        by_path &= natural_less(path_of(place), first_path);
        const auto first = first_in_series.find(place->series);
        if (first == first_in_series.end()) continue;
        by_series &= place < first->second;
        changed.insert(place->series);
      }
    }
    return by_path || (by_series && changed.size() >= std::max(3.0, 0.3 * first_in_series.size()));
  }

  /// A writer that saw only nulls could not tell what the list or struct would hold.
  bool has_typeless_parent(const Variant& variant, std::string_view name) const {
    return std::ranges::any_of(parents_of(name), [&](std::string_view parent) {
      return typeless_.contains({&variant, parent});
    });
  }

  struct Oddity {
    std::size_t column;
    std::size_t holders;
    /// It may have been added after the file was written.
    bool may_be_new = false;
  };

  /// A list stands for its elements.
  std::vector<Oddity> outermost(const std::vector<Oddity>& oddities) const {
    std::vector<Oddity> kept;
    std::set<std::string_view> names;
    for (const Oddity& oddity : oddities) {
      const std::string_view name = index_.name(oddity.column);
      if (!names.contains(name.substr(0, name.find_first_of("[{")))) kept.push_back(oddity);
      names.insert(name);
    }
    return kept;
  }

  void report_missing() {
    for (const auto& [place, oddities] : missing_) {
      std::vector<std::string> instead;
      if (const auto extra = extra_.extract(place)) {
        for (const Oddity& each : extra.mapped()) instead.push_back(index_.name(each.column));
      }
      const std::string likely =
          instead.empty() ? "Likely a job that left it out, or an older schema."
          : instead.size() != oddities.size()
              ? fmt::format("Likely a file of another table: it has {}.", some_of(instead, 3))
              : fmt::format("Likely a rename: this file has {}.", some_of(instead, 3));
      for (const auto [column, holders, may_be_new] : outermost(oddities)) {
        const bool is_doubtful = may_be_new && instead.empty();
        verdict_.findings.push_back(
            {.kind = FindingKind::schema_drift,
             .severity = is_doubtful ? Severity::warning : Severity::error,
             .file = place->file,
             .column = index_.name(column),
             .cause = "missing",
             .observed = "missing",
             .expected = index_.uses(column).front().field->type.name,
             .message = fmt::format("The column is missing; {} it. {}", others_have(holders),
                                    is_doubtful ? "Likely it was added later, but neither paths "
                                                  "nor times tell which files are older."
                                                : likely)});
      }
    }
  }

  void report_extra() {
    for (const auto& [place, oddities] : extra_) {
      for (const auto [column, holders, may_be_new] : outermost(oddities)) {
        const Field& field = *index_.uses(column).front().field;
        if (field.type.kind == ValueKind::null && parents_.contains(field.name)) continue;
        verdict_.findings.push_back(
            {.kind = FindingKind::schema_drift,
             .severity = Severity::warning,
             .file = place->file,
             .column = field.name,
             .cause = "extra",
             .observed = field.type.name,
             .expected = "no such column",
             .message = fmt::format("An extra column, which {} not. Likely a working column that "
                                    "was left in, or a job with another schema.",
                                    others_have(from_[0] - holders))});
      }
    }
  }

  const DataSet& data_;
  const Layout& layout_;
  const ColumnIndex& index_;
  Verdict& verdict_;
  /// For each moment, the readable files from it on.
  std::vector<std::size_t> from_;
  /// The columns that have the null type in some files, and all that hold other columns.
  std::set<std::pair<const Variant*, std::string_view>> typeless_;
  std::set<std::string_view> parents_;
  std::map<const Place*, std::vector<Oddity>> missing_;
  std::map<const Place*, std::vector<Oddity>> extra_;
  /// By the first file that has them.
  std::map<std::uint32_t, std::vector<std::string>> added_;
};

}  // namespace

void find_schema_drift(const DataSet& data, const Layout& layout, const ColumnIndex& index,
                       Verdict& verdict) {
  if (index.variants().size() > 1) PresenceCheck(data, layout, index, verdict).run();
}

}  // namespace finetooth
