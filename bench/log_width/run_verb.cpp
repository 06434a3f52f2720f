// One job through the C++ API: run_verb JOB PATH OUTPUT, which writes the rows to OUTPUT.
#include <finetooth/finetooth.hpp>

#include <format>
#include <fstream>
#include <iostream>
#include <map>

namespace {

void count_words_with_lambdas(const std::string& path, const std::string& output) {
  const auto top =
      finetooth::text_file(path)
          .flat_map(finetooth::split_words)
          .filter([](const std::string& word) { return word.size() > 2; })
          .map([](std::string word) { return std::pair(std::move(word), std::int64_t{1}); })
          .reduce_by_key(std::plus())
          .map([](const auto& each) {
            return std::pair(std::pair(-each.second, each.first), each.second);
          })
          .sort_by_key()
          .take(20);
  std::ofstream rows(output);
  for (const auto& [rank, count] : top) {
    rows << std::format("{{\"word\":\"{}\",\"count\":{}}}\n", rank.second, count);
  }
}

void run_verb(const std::string& name, const std::string& path, const std::string& output) {
  using enum finetooth::LogVerb;
  const std::map<std::string, finetooth::LogVerb> verbs = {
      {"summary", summary},     {"count", count},       {"words", words}, {"show", show},
      {"templates", templates}, {"timeline", timeline}, {"parse", parse}};
  finetooth::LogOptions options{.inputs = {.paths = {path}}, .outputs = {output}};
  if (name == "count" || name == "timeline") options.by = {"level"};
  if (name == "show") options.words = {"refused"};
  finetooth::logs(verbs.at(name), options);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: run_verb JOB PATH OUTPUT");
  if (std::string_view(argv[1]) == "text_file") {
    count_words_with_lambdas(argv[2], argv[3]);
  } else {
    run_verb(argv[1], argv[2], argv[3]);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
