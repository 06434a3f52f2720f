// The input is a log file in any encoding or compression. It is read whole and in small pieces,
// and its lines go through every format, the templates and the word splitter.
#include <algorithm>
#include <array>
#include <set>

#include "logs/template_model.hpp"
#include "parsed_line.hpp"
#include "text/decode.hpp"
#include "text/text_files.hpp"
#include "text/words.hpp"

namespace finetooth {
namespace {

/// Of decompressed text.
constexpr std::size_t most_text = 1 << 16;
constexpr std::size_t most_lines = 40;

/// Nothing if there is damage or too much text.
std::optional<std::string> read_text(const FileEntry& file, std::uint64_t split_size,
                                     std::uint64_t block_size) {
  static TextFiles files({}, fuzz_runtime());
  const auto framing = log_framing({});
  const TextOptions options{.block_size = block_size, .longest_line = most_text};
  std::string text;
  BlockMemory memory;
  try {
    for (const Split& split : files.split({file}, split_size, options, framing.get())) {
      SplitReader reader(files, split, options, framing.get());
      while (const auto block = reader.next(memory)) {
        check(std::cmp_equal(block->line_count, std::ranges::count(block->text, '\n')));
        if (text.append(block->text).size() > most_text) return std::nullopt;
      }
      if (reader.damage()) return std::nullopt;
    }
  } catch (const Error& error) {
    check(std::string_view(error.what()).find("longer than the limit") != std::string_view::npos);
    return std::nullopt;
  }
  return text;
}

std::string decoded_naively(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (!bytes.substr(i).starts_with("\r\n")) text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  if (!text.empty() && text.back() != '\n') text += '\n';
  return to_valid_utf8(text);
}

void check_formats(std::span<const std::string_view> lines) {
  for (std::size_t index = 0; index < log_format_count; ++index) {
    const auto format = static_cast<LogFormat>(index);
    static const std::string pattern =
        R"(^(?P<time>.+) \| (?P<level>\w*) (?P<a>\S*)(?P<message>.*))";
    static std::array<std::unique_ptr<Parser>, log_format_count> used;
    if (!used[index]) used[index] = make_parser(format, pattern);
    for (const std::string_view line : lines) {
      // Compiling the pattern for each line would take most of the time.
      const auto fresh = format == LogFormat::pattern ? nullptr : make_parser(format);
      check_line(*used[index], fresh ? *fresh : *used[index], line);
    }
  }
}

void check_templates(std::span<const std::string_view> lines) {
  std::set<std::string> shapes;
  for (const std::string_view line : lines) {
    ByteBuffer shape;
    append_shape(Padded(line, read_slack, '7').view(), shape);
    shapes.emplace(shape.view());
  }
  const std::vector<std::string> all(shapes.begin(), shapes.end());
  const TemplateModel model(std::span(all).first(all.size() - all.size() / 4));
  for (const std::string& shape : all) model.template_of(shape);
}

std::vector<std::string> words_in(std::span<const std::string_view> texts) {
  std::vector<std::string> words;
  WordSplitter splitter;
  for (const std::string_view text : texts) {
    splitter.split(Padded(text, read_slack, 'x').view(),
                   [&](auto found) { words.insert(words.end(), found.begin(), found.end()); });
  }
  return words;
}

}  // namespace

void fuzz(std::string_view input) {
  const FileEntry file = scratch_file("log", input);
  const std::optional<std::string> text = read_text(file, UINT32_MAX, 4096);
  if (!text) return;
  check(text == read_text(file, input.size() / 2 + 1, input.size() % 61 + 1));
  if (!is_compressed(input) && !log_framing({})->is_binary(input) &&
      encoding_of(input, "").empty()) {
    check(*text == decoded_naively(input));
  }

  const Padded padded(*text, read_slack, '\n');
  std::vector<std::string_view> lines;
  split_lines(padded.view(), lines);
  if (lines.size() > most_lines) return;
  check_formats(lines);
  check_templates(lines);
  check(words_in(lines) == words_in({{*text}}));
}

}  // namespace finetooth
