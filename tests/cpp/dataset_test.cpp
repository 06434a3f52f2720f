#include "finetooth/dataset.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>

#include "error_message.hpp"
#include "finetooth/parallel_map.hpp"
#include "scratch_folder.hpp"

namespace finetooth {
namespace {

class DatasetTest : public testing::Test {
 protected:
  /// 0 to count - 1, from a file in many splits.
  Dataset<int> numbers(int count, unsigned threads = 3) {
    std::string text;
    for (int i = 0; i < count; ++i) text += std::to_string(i) + '\n';
    return text_file(folder.write("numbers", text), {.run = {.threads = threads}, .split_size = 50})
        .map([](const std::string& line) { return std::stoi(line); });
  }

  ScratchFolder folder;
};

TEST_F(DatasetTest, StepsKeepInputOrderAndWaitForAnAction) {
  std::atomic<int> calls = 0;
  const auto odd_twice =
      numbers(100).filter([&](int n) { return ++calls > 0 && n % 2 == 1; }).flat_map([](int n) {
        return std::vector{n, -n};
      });
  EXPECT_EQ(calls, 0);
  EXPECT_EQ(odd_twice.count(), 100);
  EXPECT_EQ(calls, 100);
  EXPECT_EQ(odd_twice.take(4), (std::vector{1, -1, 3, -3}));

  const auto kept = odd_twice.cache();
  calls = 0;
  EXPECT_EQ(kept.collect().back(), -99);
  EXPECT_EQ(calls, 0);
}

TEST_F(DatasetTest, ReduceByKeyFoldsInInputOrderOnAnyNumberOfThreads) {
  std::map<int, std::string> expected;
  for (int n = 0; n < 500; ++n) expected[n % 7] += std::to_string(n);
  const auto joined = [&](unsigned threads) {
    return numbers(500, threads)
        .map([](int n) { return std::pair(n % 7, std::to_string(n)); })
        .reduce_by_key(std::plus())
        .collect();
  };
  const auto pairs = joined(4);
  EXPECT_EQ((std::map(pairs.begin(), pairs.end())), expected);
  EXPECT_EQ(pairs, joined(1));
}

TEST_F(DatasetTest, FlatMapTakesTheEntriesOfAMap) {
  const auto tally = [](int n) { return std::map<std::string, int>{{"count", 1}, {"sum", n}}; };
  const auto totals =
      numbers(100).flat_map(tally).reduce_by_key(std::plus()).sort_by_key().collect();
  EXPECT_EQ(totals, (std::vector<std::pair<std::string, int>>{{"count", 100}, {"sum", 4950}}));
}

TEST_F(DatasetTest, SortIsStableInBothDirections) {
  const auto pairs = numbers(3000).map([](int n) { return std::pair(n % 5 - 2.5, n); });
  auto expected = pairs.collect();
  std::ranges::stable_sort(expected, {}, &std::pair<double, int>::first);
  EXPECT_EQ(pairs.sort_by_key().collect(), expected);
  std::ranges::stable_sort(expected, std::greater(), &std::pair<double, int>::first);
  expected.resize(10);
  EXPECT_EQ(pairs.sort_by_key(false).take(10), expected);
}

TEST_F(DatasetTest, DistinctComparesWholeItems) {
  EXPECT_EQ(numbers(100).map([](int n) { return std::pair(n % 2, n % 3); }).distinct().count(), 6);
}

TEST_F(DatasetTest, TheFirstFailureIsThrownUnlessATakeEndsBeforeIt) {
  const auto failing = numbers(500).map([](int n) {
    if (n >= 5) throw std::runtime_error(std::to_string(n));
    return n;
  });
  EXPECT_EQ(failing.take(5).size(), 5);
  try {
    failing.count();
    ADD_FAILURE() << "nothing was thrown";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "5");
  }
}

TEST_F(DatasetTest, ADamagedFileIsAnError) {
  const auto lines = text_file(folder.write("cut.gz", "\x1F\x8B\x08"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "cut.gz: the gzip data is cut short",
                      error_message([&] { lines.count(); }));
}

TEST(Codec, BytesSortAsTheValuesAndGiveThemBack) {
  using namespace std::string_literals;
  using Value = std::tuple<std::string, std::vector<int>, double>;
  const std::vector<Value> ascending = {{"", {}, 0},         {"a", {}, -2},   {"a", {}, -1},
                                        {"a", {}, 1e300},    {"a", {-1}, 0},  {"a", {-1, 0}, 0},
                                        {"a", {1 << 30}, 0}, {"a\0"s, {}, 0}, {"a\xFF", {}, 0}};
  std::string before;
  for (const Value& value : ascending) {
    std::string bytes;
    Codec<Value>::write(value, bytes);
    EXPECT_LT(std::exchange(before, bytes), bytes);
    std::string_view rest = bytes;
    EXPECT_EQ(Codec<Value>::read(rest), value);
    EXPECT_TRUE(rest.empty());
  }
}

TEST(ParallelMap, ResultsAreInInputOrder) {
  std::vector<int> inputs(1000);
  std::iota(inputs.begin(), inputs.end(), 0);
  const auto texts = parallel_map([](int n) { return std::to_string(n); }, inputs, {.threads = 4});
  ASSERT_EQ(texts.size(), inputs.size());
  for (const int n : inputs) EXPECT_EQ(texts[n], std::to_string(n));
}

}  // namespace
}  // namespace finetooth
