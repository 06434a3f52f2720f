#include "dataset/engine.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "dataset/cluster_executor.hpp"
#include "dataset/stages.hpp"
#include "error_message.hpp"
#include "instant_cluster.hpp"
#include "scratch_folder.hpp"

namespace finetooth {
namespace {

using Records = std::vector<std::pair<std::string, std::string>>;

Records records_of(Engine& engine, const Plan& plan, std::uint64_t limit = no_limit) {
  Records records;
  engine.for_each(
      plan, [&](std::string_view key, std::string_view value) { records.emplace_back(key, value); },
      limit);
  return records;
}

class EngineTest : public testing::Test {
 protected:
  Plan text_of(const std::string& bytes, std::uint64_t split_size, std::uint64_t block_size) {
    TextInput text{.options = {.block_size = block_size},
                   .files = std::make_shared<TextFiles>(
                       InputOptions{.paths = {folder.write("log", bytes)}}, runtime)};
    text.splits = text.files->split(text.files->list().files, split_size, text.options, nullptr);
    return Plan::of_text(std::move(text));
  }

  /// One word on each line: short and long, frequent and rare.
  std::string random_words(int count, int kinds) {
    std::mt19937 random(4);
    std::string text;
    for (int i = 0; i < count; ++i) {
      const unsigned kind = random() % (i % 2 == 0 ? kinds : 10);
      words.push_back(std::string(kind % 31, 'w') + std::to_string(kind));
      (text += words.back()) += '\n';
    }
    return text;
  }

  Records expected_ranking() const {
    std::map<std::string, std::uint64_t> counts;
    for (const std::string& word : words) ++counts[word];
    Records ranking;
    for (const auto& [word, count] : counts) {
      std::string key;
      append_sortable(~count, key);
      ranking.emplace_back(key + word, "");
    }
    std::ranges::sort(ranking);
    return ranking;
  }

  static Plan ranked_words(const Plan& text, std::size_t partitions) {
    return text.then(words_stage(1))
        .reduce_by_key(sum_combiner(), Plan::Order::any, partitions)
        .then(rank_stage())
        .sort_by_key(false, Plan::Order::any, partitions);
  }

  ScratchFolder folder;
  Runtime runtime{{.threads = 2, .memory_limit = 64 << 20}};
  Engine engine{runtime};
  std::vector<std::string> words;
};

TEST_F(EngineTest, CountsStayExactWhenTablesAndSortsSpill) {
  // In one partition, so that the reducer overflows too.
  const Plan ranked = ranked_words(text_of(random_words(300000, 1 << 20), 1 << 20, 4096), 1);
  EXPECT_TRUE(records_of(engine, ranked) == expected_ranking());
  EXPECT_GT(engine.store()->spilled_bytes(), 0);
}

TEST_F(EngineTest, ASortAndATakeGiveTheTopOfTheWholeSort) {
  const Plan ranked = ranked_words(text_of(random_words(20000, 5000), 9999, 512), 4);
  Records expected = expected_ranking();
  EXPECT_TRUE(records_of(engine, ranked) == expected);
  expected.resize(25);
  EXPECT_EQ(records_of(engine, ranked, 25), expected);
}

TEST_F(EngineTest, ThreadsThatShareASplitDeliverItInOrder) {
  const Plan lines = text_of(random_words(20000, 5000), 1 << 30, 64);
  std::vector<std::string> delivered;
  for (auto& [key, value] : records_of(engine, lines)) delivered.push_back(std::move(key));
  EXPECT_TRUE(delivered == words);
}

TEST_F(EngineTest, ATakeStopsReading) {
  const Plan lines = text_of(std::string(8 << 20, '\n'), 4096, 512);
  EXPECT_EQ(records_of(engine, lines, 3).size(), 3);
  EXPECT_EQ(engine.split_reports().back().lines, 0);
}

TEST_F(EngineTest, TasksAndShufflesSurviveSerialisation) {
  const Plan text = text_of(random_words(3000, 500), 500, 128);
  InstantCluster cluster;
  ClusterExecutor executor(cluster, ClusterTask::Kind::logs, runtime);
  Engine remote(runtime, &executor);
  EXPECT_EQ(records_of(remote, ranked_words(text, 5)), expected_ranking());
  EXPECT_GT(cluster.tasks_run, 4);

  const Plan both = Plan::exchanged({text, text.distinct()}, {});
  for (const Plan& plan : {text, both, both.sort_by_key(true, Plan::Order::fixed, 3)}) {
    EXPECT_EQ(records_of(remote, plan), records_of(engine, plan));
    EXPECT_EQ(records_of(remote, plan, 7), records_of(engine, plan, 7));
    EXPECT_EQ(remote.count(remote.cache(plan)), engine.count(plan));
  }
}

TEST_F(EngineTest, ALambdaCannotBeSent) {
  InstantCluster cluster;
  ClusterExecutor executor(cluster, ClusterTask::Kind::logs, runtime);
  const Plan plan = text_of("a\n", 10, 10).then(function_stage([](auto, auto, Emitter&) {}));
  EXPECT_EQ(error_message([&] { Engine(runtime, &executor).count(plan); }),
            "a C++ function cannot be sent to a cluster");
}

}  // namespace
}  // namespace finetooth
