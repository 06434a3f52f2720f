#include "audit/share.hpp"

#include <gtest/gtest.h>

#include "error_message.hpp"
#include "finetooth/error.hpp"
#include "scratch_folder.hpp"

namespace finetooth {
namespace {

TEST(Share, IsTheSameOnANodeWithOtherInodeNumbers) {
  const ScratchFolder folder;
  folder.write("a.parquet", "data");
  Runtime runtime;
  Storage storage({.paths = {folder.path()}}, runtime);
  const Listing here = storage.list({});
  Listing there = here;
  there.files[0].version.insert(0, "f");

  const AuditOptions options{.shard = Shard{0, 1}};
  EXPECT_EQ(share_of(here, options).listing.digest, share_of(there, options).listing.digest);
  EXPECT_EQ(error_message([&] { storage.open(there.files[0]); }),
            "the file was replaced after it was listed");
  EXPECT_NO_THROW(storage.open(as_seen_here(there.files[0], "/"))->check_unchanged());
}

TEST(Share, MergesIntoTheRowsOfASingleRun) {
  const ScratchFolder caches;
  const InputOptions events{.paths = {FINETOOTH_EXAMPLES "/events"}};
  for (const std::uint32_t index : {0, 1}) {
    audit({.inputs = events,
           .cache = caches.path() + '/' + std::to_string(index),
           .shard = Shard{index, 2}});
  }
  const AuditResult merged = merge({.inputs = {.paths = {caches.path()}}});
  const AuditResult single = audit({.inputs = events});
  EXPECT_EQ(merged.counts.rows, single.counts.rows);
  EXPECT_EQ(merged.page(), single.page());
}

}  // namespace
}  // namespace finetooth
