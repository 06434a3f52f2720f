#include "api/logs.hpp"

#include <gtest/gtest.h>

#include "instant_cluster.hpp"
#include "table/cell_text.hpp"

namespace finetooth {
namespace {

std::string text_of_rows(const Table& table) {
  std::string text;
  for (std::size_t row = 0; row < table.row_count; ++row) {
    for (const Cell& cell : table.row(row)) (text += text_of(cell)) += '|';
    text += '\n';
  }
  return text;
}

TEST(Logs, EveryVerbGivesTheSameRowsWhenItsTasksTravelAsBytes) {
  const std::vector<std::pair<LogVerb, LogOptions>> jobs = {
      {LogVerb::summary, {}},
      {LogVerb::count, {.grep = {"mfd.*mode"}}},
      {LogVerb::count, {.where = {"line_number>900"}, .by = {"nid", "level"}}},
      {LogVerb::words, {.words = {"export"}, .top = 0}},
      {LogVerb::show, {.where = {"level>=warning"}, .before = 2, .after = 40}},
      {LogVerb::show, {.words = {"lbug"}, .sort = "time"}},
      {LogVerb::templates, {}},
      {LogVerb::timeline, {.by = {"subsystem"}}},
      {LogVerb::parse, {.extract = {R"(refcount=(?P<references>\d+))"}, .templates = true}},
  };
  for (auto [verb, options] : jobs) {
    options.inputs.paths = {FINETOOTH_EXAMPLES "/lustre_debug.out"};
    const LogResult local = logs(verb, options);
    ASSERT_GT(local.table.row_count, 0);

    options.split_size = 3'000;
    InstantCluster cluster;
    const LogResult remote = collect_logs(verb, options, &cluster);
    EXPECT_GT(cluster.tasks_run, 2);
    EXPECT_EQ(remote.lines, local.lines);
    EXPECT_TRUE(text_of_rows(remote.table) == text_of_rows(local.table)) << static_cast<int>(verb);
  }
}

}  // namespace
}  // namespace finetooth
