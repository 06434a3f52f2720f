#include "audit/share.hpp"

#include <cereal/types/map.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "audit/cached_scan.hpp"
#include "audit/partition.hpp"
#include "audit/sealed_archive.hpp"
#include "audit/serialisation.hpp"
#include "storage/local_file.hpp"
#include "storage/s3_url.hpp"

namespace finetooth {

template <class Archive>
void serialize(Archive& archive, Share& share) {
  auto& [shard, is_finished, version, options, listing, files, named_reports] = share;
  auto& [columns, distinct, sum, by, long_form] = options;
  auto& [digest, file_count, bytes, folder, working_folder, choice, anonymous, skipped, failures,
         table_notes, deleted_rows] = listing;
  archive(shard.index, shard.count, is_finished, version, columns, distinct, sum, by, long_form);
  archive(digest, file_count, bytes, folder, working_folder, choice, anonymous, skipped, failures,
          table_notes, deleted_rows, files, named_reports);
}

namespace {

constexpr const char* property = "share";
/// Raise the version when the bytes above change.
constexpr Seal seal{property, 1};

std::uint64_t hash_of(std::string_view text, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::string_view version_without_inode(const FileEntry& file) {
  return std::string_view(file.version).substr(is_url(file.path) ? 0 : inode_of(file).size());
}

std::vector<std::string> as_set(const std::vector<std::string>& names) {
  const std::set sorted(names.begin(), names.end());
  return {sorted.begin(), sorted.end()};
}

std::string choice_of(const AuditOptions& options) {
  std::string choice = options.all_files ? " --all-files" : "";
  for (const std::string& glob : options.inputs.exclude) choice += " --exclude " + glob;
  if (!options.inputs.files_from.empty()) choice += " --files-from " + options.inputs.files_from;
  return choice;
}

}  // namespace

ShareOptions ShareOptions::of(const AuditOptions& options) {
  return {as_set(options.columns), as_set(options.distinct), as_set(options.sum), options.by,
          options.long_form};
}

Share share_of(Listing listing, const AuditOptions& options) {
  Share share{
      .shard = *options.shard,
      .profile_version = profile_version,
      .options = ShareOptions::of(options),
      .listing = {.digest = listing.failures.size(),
                  .files = listing.files.size(),
                  .folder = common_folder(listing.files.front().path, listing.files.back().path),
                  .working_folder = working_folder(),
                  .choice = choice_of(options),
                  .anonymous = options.inputs.anonymous,
                  .skipped = std::move(listing.skipped),
                  .failures = std::move(listing.failures)}};
  for (FileEntry& file : listing.files) {
    const std::uint64_t name_hash = hash_of(share.name_of(file.path));
    share.listing.digest +=
        hash_of(fmt::format("{} {}", file.size, version_without_inode(file)), name_hash);
    share.listing.bytes += file.size;
    if (name_hash % share.shard.count == share.shard.index) share.files.push_back(std::move(file));
  }
  return share;
}

void write_share(const Share& share, CacheFile& cache) {
  cache.set_property(property, to_sealed_bytes(share, seal));
}

std::optional<Share> read_share(CacheFile& cache) {
  std::optional<Share> share = from_sealed_bytes<Share>(cache.property(property), seal);
  const auto is_in_folder = [&](const std::string& path) {
    return path.starts_with(share->listing.folder);
  };
  const bool is_whole = share && share->shard.index < share->shard.count &&
                        share->shard.count <= Shard::most &&
                        std::ranges::all_of(share->files, is_in_folder, &FileEntry::path) &&
                        std::ranges::all_of(share->named_reports, is_in_folder);
  return is_whole ? std::move(share) : std::nullopt;
}

FileEntry as_seen_here(FileEntry file, const std::string& working_folder) {
  if (is_url(file.path)) return file;
  file.path = std::filesystem::path(working_folder) / file.path;
  if (struct stat status{}; ::stat(file.path.c_str(), &status) == 0) {
    file.version.replace(0, inode_of(file).size(), inode_of(local_entry({}, status)));
  }
  return file;
}

}  // namespace finetooth
