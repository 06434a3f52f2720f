// The examples of docs/cpp.md. Run it from the checkout.
#include <finetooth/finetooth.hpp>

#include <iostream>
#include <sstream>

namespace {

struct Thread {
  int pid = 0;
};

}  // namespace

template <>
struct finetooth::Codec<Thread> {
  static void write(const Thread& thread, std::string& bytes) {
    Codec<int>::write(thread.pid, bytes);
  }
  static Thread read(std::string_view& bytes) { return {Codec<int>::read(bytes)}; }
};

namespace {

void audit_the_events() {
  finetooth::AuditOptions options;
  options.inputs.paths = {"examples/events"};
  options.outputs = {"report.html"};
  const finetooth::AuditResult result = finetooth::audit(options);
  for (const finetooth::FindingGroup& cause : result.finding_groups) {
    std::cout << name_of(cause.kind) << ": " << cause.headline << '\n';
  }
}

void count_warnings_by_level() {
  finetooth::LogOptions options;
  options.inputs.paths = {"examples/lustre_debug.out"};
  options.where = {"level>=warning"};
  options.by = {"level"};
  const finetooth::Table table = finetooth::logs(finetooth::LogVerb::count, options).table;
  for (std::size_t i = 0; i < table.row_count; ++i) {
    const std::vector<finetooth::Cell> row = table.row(i);
    std::cout << std::get<std::string>(row[0]) << ": " << std::get<std::int64_t>(row[1]) << '\n';
  }
}

void print_top_words() {
  const auto top = finetooth::text_file("examples/*.out")
                       .flat_map(finetooth::split_words)
                       .map([](std::string word) { return std::pair(std::move(word), 1L); })
                       .reduce_by_key(std::plus())
                       .map([](const auto& pair) { return std::pair(pair.second, pair.first); })
                       .sort_by_key(/*ascending=*/false)
                       .take(3);
  for (const auto& [count, word] : top) std::cout << word << ": " << count << '\n';
}

/// The sixth field of a record's header.
Thread thread_of(const std::string& line) {
  std::istringstream fields(line);
  std::string field;
  for (int i = 0; i < 6; ++i) std::getline(fields, field, ':');
  return {std::stoi(field)};
}

void print_threads_with_an_lbug() {
  finetooth::text_file("examples/lustre_debug.out")
      .filter([](const std::string& line) { return line.ends_with(" LBUG"); })
      .map(thread_of)
      .distinct()
      .for_each([](Thread thread) { std::cout << "LBUG in thread " << thread.pid << '\n'; });
}

}  // namespace

int main() try {
  audit_the_events();
  count_warnings_by_level();
  print_top_words();
  print_threads_with_an_lbug();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
