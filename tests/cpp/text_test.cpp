#include <gtest/gtest.h>

#include <random>

#include "base/printable.hpp"
#include "base/vector_target.hpp"
#include "error_message.hpp"
#include "scratch_folder.hpp"
#include "text/prefilter.hpp"
#include "text/text_files.hpp"
#include "text/words.hpp"

namespace finetooth {
namespace {

using namespace std::string_view_literals;

std::string random_text(std::mt19937& random, std::span<const std::string_view> pieces, int most) {
  std::string text;
  for (int count = random() % most; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

/// What a reader should make of these bytes, found one byte at a time.
std::string normalised(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes.substr(i, 2) != "\r\n") text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return to_valid_utf8(text);
}

/// Lines that start with a space continue the record above.
struct Indented final : Framing {
  bool is_binary(std::string_view /*start*/) const override { return false; }
  std::unique_ptr<ByteSource> to_text(std::unique_ptr<BufferedSource> source) const override {
    return source;
  }
  int dialect_of(std::string_view /*lines*/) const override { return 0; }
  bool starts_record(int /*dialect*/, std::string_view line) const override {
    return !line.starts_with(' ');
  }
};

class TextFilesTest : public testing::Test {
 protected:
  std::vector<Split> split(std::string_view bytes, std::uint64_t split_size) {
    path = folder.write("log", bytes);
    files.emplace(InputOptions{.paths = {path}}, runtime);
    return files->split(files->list().files, split_size, options, framing);
  }

  std::string read(const std::vector<Split>& splits) {
    std::string text;
    BlockMemory memory;
    for (const Split& each : splits) {
      SplitReader reader(*files, each, options, framing);
      while (const auto block = reader.next(memory)) {
        if (framing != nullptr && block->text.starts_with(' ')) {
          EXPECT_EQ(block->record_above, last_record_in(text));
        }
        EXPECT_EQ(block->line_count, std::ranges::count(block->text, '\n'));
        text += block->text;
      }
      damaged |= reader.damage().has_value();
    }
    return text;
  }

  static std::string last_record_in(const std::string& text) {
    std::istringstream lines(text);
    std::string record;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(' ')) record = line;
    }
    return record;
  }

  ScratchFolder folder;
  Runtime runtime{{.threads = 1}};
  std::string path;
  std::optional<TextFiles> files;
  TextOptions options;
  const Framing* framing = nullptr;
  bool damaged = false;
};

TEST_F(TextFilesTest, EveryLineIsReadOnceAtAnySplitAndBlockSize) {
  static constexpr std::array pieces = {"a"sv, " "sv,    "\n"sv,       "\r"sv, "\r\n"sv,
                                        "é"sv, "\xFF"sv, "\xE2\x82"sv, "\0"sv, "\xEF\xBB\xBF"sv};
  const Indented indented;
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const std::string bytes = "\xEF\xBB\xBF" + random_text(random, pieces, 30);
    framing = round % 2 == 0 ? nullptr : &indented;
    for (const int split_size : {1, 7, 1000}) {
      options.block_size = 1 + random() % 9;
      ASSERT_EQ(read(split(bytes, split_size)), normalised(bytes)) << printable(bytes);
    }
  }
  EXPECT_FALSE(damaged);
}

TEST_F(TextFilesTest, AFileThatGrowsIsReadAsItWasListed) {
  const auto splits = split("one\ntwo\nthr", 4);
  std::ofstream(path, std::ios::app) << "ee\nfour\n";
  EXPECT_EQ(read(splits), "one\ntwo\nthr\n");
  EXPECT_FALSE(damaged);
}

TEST_F(TextFilesTest, AFileThatShrinksGivesWhatIsLeft) {
  for (const int split_size : {1, 3, 5, 100}) {
    const auto splits = split("one\ntwo\nthree\nfour\n", split_size);
    std::filesystem::resize_file(path, 10);
    damaged = false;
    EXPECT_EQ(read(splits), "one\ntwo\nth\n") << split_size;
    EXPECT_TRUE(damaged);
  }
}

TEST_F(TextFilesTest, ALineOverTheLimitIsRefusedByNumber) {
  options = {.block_size = 16, .longest_line = 100};
  const std::string start = "one\ntwo\r\n" + std::string(100, 'x') + "\n";
  for (const int split_size : {5, 64, 1000}) {
    EXPECT_EQ(read(split(start, split_size)), normalised(start));
    const std::string message =
        error_message([&] { read(split(start + std::string(301, 'x') + "\nlast\n", split_size)); });
    EXPECT_TRUE(message.starts_with(path + ": line 4 ")) << message;
  }
}

/// Runs the test once for each instruction set that this processor has.
template <class Test>
void on_every_target(const Test& test) {
  const std::vector<std::string> targets = vector_targets();
  for (const std::string& target : targets) {
    force_vector_target(target);
    SCOPED_TRACE(target);
    test();
  }
  force_vector_target(targets.front());
}

TEST(Words, AreTheRunsOfWordCharactersOnEveryTarget) {
  static constexpr std::array pieces = {"a"sv, "Zz"sv, "_"sv, "09"sv, " "sv, "@[`{/:"sv, "\n"sv};
  on_every_target([] {
    std::mt19937 random(2);
    for (int round = 0; round < 40; ++round) {
      const std::string text = random_text(random, pieces, round < 36 ? 100 : 20000);
      std::vector<std::string> expected(1);
      for (const char c : text) {
        if (std::isalnum(c) != 0 || c == '_') {
          expected.back() += static_cast<char>(std::tolower(c));
        } else {
          expected.emplace_back();
        }
      }
      std::erase_if(expected, [](const std::string& word) { return word.size() < 2; });
      std::vector<std::string> found;
      WordSplitter(2).split(ByteBuffer(text).view(), [&](std::span<const std::string_view> words) {
        found.insert(found.end(), words.begin(), words.end());
      });
      ASSERT_EQ(found, expected);
    }
  });
}

TEST(Prefilter, NeverLosesALineThatMatchesOnAnyTarget) {
  static constexpr std::array pieces = {"ab"sv, "AB"sv, "cd"sv, "k"sv,  "K"sv, "É"sv,
                                        " "sv,  "\n"sv, "шо"sv, "Шᲂ"sv, "ſ"sv};
  static constexpr std::array patterns = {"abcd",     "ab.*cd",    "abk|cdk", "(ab|é)+k",
                                          "^cd ab$",  "x?",        "kk",      "É ",
                                          "(?i)abab", "[ac][bd]k", "шо.*шо",  "sab"};
  on_every_target([] {
    std::mt19937 random(3);
    for (int round = 0; round < 60; ++round) {
      const ByteBuffer text(random_text(random, pieces, 400) + '\n');
      const Regex regex(patterns.at(round % patterns.size()), "test", round >= 30);
      const Prefilter prefilter(regex);
      std::vector<std::string_view> expected;
      std::vector<std::string_view> found;
      split_lines(text.view(), expected);
      ASSERT_EQ(expected.size(), std::ranges::count(text.view(), '\n'));
      prefilter.find_lines({text.view(), survey_bytes(text.view()).ascii}, found);
      const auto misses = [&](std::string_view line) { return !regex.is_in(line); };
      std::erase_if(expected, misses);
      if (!prefilter.is_exact()) std::erase_if(found, misses);
      ASSERT_EQ(found, expected) << round;
    }
  });
}

}  // namespace
}  // namespace finetooth
