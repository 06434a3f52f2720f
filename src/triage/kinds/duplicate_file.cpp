#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "base/printable.hpp"
#include "triage/compare/runs.hpp"
#include "triage/kinds/kinds.hpp"

namespace finetooth {
namespace {

/// Smaller files, and those with one row over and over, may be equal by chance.
constexpr std::uint64_t least_rows = 10;
/// This many unchanged snapshots make it a habit of the table.
constexpr std::size_t least_unchanged = 3;

/// Equal for files with the same rows, whatever their order or that of their columns. 0: too small.
std::uint64_t signature_of(const DataSet& data, const FileResult& file) {
  if (file.failure || file.profile.rows < least_rows) return 0;
  const std::vector<std::uint32_t>& names = data.schema_of(file).columns;
  std::uint64_t signature = file.profile.rows;
  bool varies = false;
  for (const ColumnProfile& column : file.profile.columns) {
    varies |= column.distinct > 1;
    const std::uint64_t sum =
        column.sum.exponent == 0 && file.profile.field_of(column).type.kind != ValueKind::real
            ? column.sum.mantissa.to_int64().value_or(0)
            : 0;
    signature += (column.fingerprint + column.nulls + sum * 0x9E3779B97F4A7C15) *
                 (2 * names[column.field] + 1);
  }
  return varies ? signature : 0;
}

/// Tells apart files whose floats or huge numbers are the same few values, but not equally
/// often. Rounding is slow, so this is only for files that share a signature.
std::uint64_t signature_of_sums(const DataSet& data, const FileResult& file) {
  std::uint64_t signature = signature_of(data, file);
  for (const ColumnProfile& column : file.profile.columns) {
    signature += std::bit_cast<std::uint64_t>(column.sum.mantissa.to_double(column.sum.exponent));
  }
  return signature;
}

/// Those of the files whose signature another has too, by file.
std::vector<const Place*> alike_by(decltype(signature_of) sign, const DataSet& data,
                                   const std::vector<const Place*>& candidates) {
  std::vector<std::pair<std::uint64_t, const Place*>> signed_places;
  for (const Place* place : candidates) {
    if (const std::uint64_t signature = sign(data, data.files[place->file])) {
      signed_places.emplace_back(signature, place);
    }
  }
  std::ranges::sort(signed_places);
  std::vector<const Place*> places;
  for (const Run alike : runs_of(signed_places, [](const auto& each) { return each.first; })) {
    if (alike.size() == 1) continue;
    for (const auto& [signature, place] : alike.of(signed_places)) places.push_back(place);
  }
  std::ranges::sort(places, {}, &Place::file);
  return places;
}

struct Copy {
  const Place* place;
  const Place* original;
  /// It repeats a file of the period before.
  bool is_unchanged;
};

std::vector<Copy> confirmed_copies(const DataSet& data, const Layout& layout,
                                   const DigestRows& digest_rows) {
  std::vector<const Place*> places;
  places.reserve(layout.places.size());
  for (const Place& place : layout.places) places.push_back(&place);
  places = alike_by(signature_of_sums, data, alike_by(signature_of, data, places));
  std::vector<std::uint32_t> files;
  files.reserve(places.size());
  for (const Place* place : places) files.push_back(place->file);
  const std::vector<std::optional<RowDigest>> digests = digest_rows(files);

  std::map<std::pair<RowDigest, std::string_view>, std::vector<const Place*>> equals;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (digests[i])
      equals[{*digests[i], data.schema_of(data.files[files[i]]).id}].push_back(places[i]);
  }
  std::vector<Copy> copies;
  for (const auto& [key, equal] : equals) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, const Place*> first_in_cell;
    for (const Place* place : equal)
      first_in_cell.try_emplace({place->series, place->moment}, place);
    for (const Place* place : equal) {
      const Place* sibling = first_in_cell[{place->series, place->moment}];
      if (sibling != place) {
        copies.push_back({place, sibling, false});
      } else if (place != equal.front()) {
        const bool follows = first_in_cell.contains({place->series, place->moment - 1}) ||
                             first_in_cell.contains({place->series, place->moment + 1});
        copies.push_back(
            {place, equal.front(), follows && place->period.start != equal.front()->period.start});
      }
    }
  }
  return copies;
}

}  // namespace

void find_duplicate_files(const DataSet& data, const Layout& layout, bool times_follow_partitions,
                          const DigestRows& digest_rows, Verdict& verdict) {
  std::vector<Copy> copies = confirmed_copies(data, layout, digest_rows);
  std::set<std::uint32_t> unchanged;
  for (const Copy& copy : copies) {
    if (copy.is_unchanged) unchanged.insert(copy.place->moment);
  }
  if (!times_follow_partitions && unchanged.size() >= least_unchanged) {
    verdict.notes.push_back(
        fmt::format("{} repeat the snapshot before them, unchanged.",
                    counted(std::erase_if(copies, std::mem_fn(&Copy::is_unchanged)), "file")));
  }
  for (const Copy& copy : copies) {
    const FileResult& original = data.files[copy.original->file];
    verdict.findings.push_back(
        {.kind = FindingKind::duplicate_file,
         .file = copy.place->file,
         .observed = "the same " + counted(original.profile.rows, "row"),
         .expected = "rows of its own",
         .message = fmt::format("Holds the same {} as {}, so queries count them twice. Likely a "
                                "retried job or a stray copy.",
                                counted(original.profile.rows, "row"), original.path),
         .related_file = original.path,
         .strength = static_cast<double>(original.profile.rows)});
  }
}

}  // namespace finetooth
