#include <gtest/gtest.h>

#include "scratch_folder.hpp"
#include "storage/storage.hpp"

namespace finetooth {
namespace {

TEST(Listing, SkipsOwnOutputsUnlessNamedOutright) {
  const ScratchFolder scratch;
  const std::string& folder = scratch.path();
  scratch.write("a.log", "x");
  const std::string output = scratch.write("out.csv", "x");
  const std::string other_spelling = folder + "/./out.csv";
  Runtime runtime;
  const ListOptions options{.own_outputs = {other_spelling}};

  const Listing below = Storage({.paths = {folder}}, runtime).list_with(options);
  EXPECT_EQ(below.files.size(), 1U);
  EXPECT_EQ(below.skipped.at("own report"), 1U);
  EXPECT_EQ(below.find_same_file(output), nullptr);

  const Listing named = Storage({.paths = {folder, output}}, runtime).list_with(options);
  EXPECT_EQ(named.find_same_file(other_spelling), &named.files.at(1));
}

}  // namespace
}  // namespace finetooth
