#include <gtest/gtest.h>

#include "error_message.hpp"
#include "storage/glob.hpp"

namespace finetooth {
namespace {

TEST(Glob, MatchesPathsAndAllBelowThem) {
  struct Case {
    const char* pattern;
    const char* path;
    bool matches;
  };
  for (const auto& [pattern, path, matches] : {
           Case{"*.pq", "a.pq", true},
           {"*.pq", "x/a.pq", false},
           {"**/*.pq", "a.pq", true},
           {"**/*.pq", "x/y/a.pq", true},
           {"**.pq", "x/y/a.pq", true},
           {"x/**/y/*.pq", "x/y/y/a.pq", true},
           {"x/**/y/*.pq", "x/z/a.pq", false},
           {"day=0[1-3]", "day=02/a.pq", true},
           {"day=0[1-3]", "day=04/a.pq", false},
           {"day=0[!1-3]", "day=04", true},
           {"{a,b}-{1,2}", "b-1", true},
           {"{a,b}-{1,2}", "c-1", false},
           {"caf?", "café", true},
           {"copy[1]", "copy[1]", true},
           {"a\\*", "ab", false},
           {"{a", "{a", true},
       }) {
    EXPECT_EQ(Glob(pattern).matches(path), matches) << pattern << " on " << path;
  }
}

TEST(Glob, OnlyASpelledFirstCharacterMatchesAHiddenName) {
  const auto matches_hidden = [](const Glob& glob) {
    return glob.step(glob.start(), "_old", true) != 0;
  };
  EXPECT_FALSE(matches_hidden(Glob("*")));
  EXPECT_FALSE(matches_hidden(Glob("**")));
  EXPECT_TRUE(matches_hidden(Glob("_*")));
}

TEST(Glob, RefusesBracesThatMultiplyWithoutBound) {
  std::string pattern;
  for (int i = 0; i < 40; ++i) pattern += "{a,b}";
  EXPECT_EQ(error_message([&] { Glob{pattern}; }), "a glob's braces may give at most 1000 names");
}

}  // namespace
}  // namespace finetooth
