#include "delta/log_segment.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <ranges>

#include "base/fail.hpp"
#include "storage/selection.hpp"

namespace finetooth {
namespace {

constexpr std::size_t version_digits = 20;
constexpr std::size_t part_digits = 10;
constexpr std::size_t uuid_size = 36;

std::optional<std::int64_t> number_of(std::string_view text, std::size_t digits) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool is_number = error == std::errc() && end == text.end() && number >= 0;
  return is_number && text.size() == digits ? std::optional(number) : std::nullopt;
}

std::vector<std::string_view> split_at_dots(std::string_view name) {
  std::vector<std::string_view> pieces;
  for (const auto piece : std::views::split(name, '.')) {
    pieces.emplace_back(piece.begin(), piece.end());
  }
  return pieces;
}

/// For VERSION.checkpoint.parquet, VERSION.checkpoint.UUID.{json,parquet} and
/// VERSION.checkpoint.PART.PARTS.parquet: how many files the checkpoint has.
std::optional<std::int64_t> checkpoint_parts(const std::vector<std::string_view>& name) {
  if (name.size() < 3 || name[1] != "checkpoint") return std::nullopt;
  const bool is_parquet = name.back() == "parquet";
  if (name.size() == 3 && is_parquet) return 1;
  if (name.size() == 4 && name[2].size() == uuid_size && (is_parquet || name[3] == "json"))
    return 1;
  if (name.size() == 5 && is_parquet && number_of(name[2], part_digits)) {
    return number_of(name[3], part_digits);
  }
  return std::nullopt;
}

}  // namespace

LogSegment newest_segment(std::span<const FileEntry> log_files) {
  std::map<std::int64_t, const FileEntry*> commits;
  // By version and number of parts. Several writers may each make a checkpoint of one version.
  std::map<std::pair<std::int64_t, std::int64_t>, std::vector<FileEntry>> checkpoints;
  LogSegment segment;
  for (const FileEntry& file : log_files) {
    const std::vector<std::string_view> name = split_at_dots(last_name_of(file.path));
    const auto version = name.empty() ? std::nullopt : number_of(name.front(), version_digits);
    if (!version) continue;
    if (name.size() == 2 && name[1] == "json") {
      commits[*version] = &file;
    } else if (const auto parts = checkpoint_parts(name)) {
      // Spark leaves an empty file where it failed to write a checkpoint.
      std::vector<FileEntry>& found = checkpoints[{*version, *parts}];
      if (file.size > 0 && std::ssize(found) < *parts) found.push_back(file);
    } else {
      continue;
    }
    segment.version = std::max(segment.version, *version);
  }

  std::int64_t reached = -1;
  for (auto& [key, parts] : std::views::reverse(checkpoints)) {
    if (parts.empty() || std::ssize(parts) < key.second) continue;
    reached = key.first;
    segment.checkpoint = std::move(parts);
    break;
  }
  while (reached < segment.version) {
    const auto commit = commits.find(++reached);
    if (commit == commits.end()) {
      fail(ErrorKind::corrupt, "{:020}.json is missing, and no whole checkpoint replaces it",
           reached);
    }
    segment.commits.push_back(*commit->second);
  }
  return segment;
}

}  // namespace finetooth
