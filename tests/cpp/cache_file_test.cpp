#include "audit/cache_file.hpp"

#include <gtest/gtest.h>

#include <array>

#include "error_message.hpp"
#include "finetooth/error.hpp"
#include "scratch_folder.hpp"

namespace finetooth {
namespace {

TEST(CacheFile, RefusesAValueOverAGigabyteAndKeepsWhatItHad) {
  const ScratchFolder folder;
  const Runtime runtime;
  CacheFile cache(folder.write("cache", ""), runtime);
  cache.set_property("name", "kept");
  // Never touched, so it takes no memory.
  constexpr std::size_t size = 1'000'000'001;
  const auto huge = std::make_unique_for_overwrite<std::array<char, size>>();
  const std::string message =
      error_message([&] { cache.set_property("name", {huge->data(), size}); });
  EXPECT_TRUE(message.starts_with("cannot write the cache")) << message;
  EXPECT_EQ(cache.property("name"), "kept");
}

}  // namespace
}  // namespace finetooth
