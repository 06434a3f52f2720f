// An input that ends in PAR1 is a checkpoint, and one that starts with a digit is the names in a
// log's folder. Any other is JSON commits, with a form feed between them.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "delta/snapshot.hpp"
#include "harness.hpp"

namespace finetooth {
namespace {

Snapshot replay(const LogSegment& segment) {
  Storage storage({}, fuzz_runtime());
  return read_snapshot(scratch_folder(), segment, storage, fuzz_runtime());
}

/// The commits that are chosen are those that lead up to the version, without a gap.
void fuzz_names(std::string_view input) {
  std::vector<FileEntry> files;
  for (const auto name : std::views::split(input, '\n')) {
    files.push_back({.path = {name.begin(), name.end()}, .size = 1});
  }
  const LogSegment segment = newest_segment(files);
  std::int64_t version = segment.version;
  for (const FileEntry& commit : std::views::reverse(segment.commits)) {
    check(commit.path.ends_with(fmt::format("{:020}.json", version--)));
  }
  check(segment.checkpoint.empty() == (version < 0));
}

/// The last commit, made once more and with CRLF, changes nothing.
void fuzz_commits(std::string_view input) {
  LogSegment segment;
  std::string_view commit;
  for (const auto piece : std::views::split(input, '\f') | std::views::take(4)) {
    commit = {piece.begin(), piece.end()};
    segment.commits.push_back(scratch_file(fmt::format("{}.json", ++segment.version), commit));
  }
  const Snapshot once = replay(segment);

  std::string again;
  for (const char byte : commit) again += byte == '\n' ? "\r\n" : std::string(1, byte);
  segment.commits.push_back(scratch_file("again.json", again));
  try {
    const Snapshot twice = replay(segment);
    check(twice.files.size() == once.files.size());
    for (const auto& [path, deleted] : once.files) {
      check(deleted.rows >= 0 && twice.files.at(path).is_same_as(deleted));
    }
  } catch (const Error&) {
    check(false);
  }
}

}  // namespace

void fuzz(std::string_view input) {
  if (input.ends_with("PAR1")) {
    replay({.checkpoint = {scratch_file("checkpoint.parquet", input)}});
  } else if (input.find_first_of("0123456789") == 0) {
    fuzz_names(input);
  } else {
    fuzz_commits(input);
  }
}

}  // namespace finetooth
