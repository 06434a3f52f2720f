// The input is a binary Lustre dump. Its text is held against a naive decoder's, and then parsed.
#include "logs/lustre.hpp"

#include <fmt/format.h>

#include <ranges>

#include "parsed_line.hpp"

namespace finetooth {
namespace {

struct Dump {
  std::string text;
  bool is_damaged = false;

  bool operator==(const Dump&) const = default;
};

Dump decoded_naively(std::string_view bytes) {
  constexpr std::size_t header_size = 48;
  const auto number = [&](std::size_t offset, std::size_t size = 4) {
    std::uint64_t value = 0;
    bytes.copy(reinterpret_cast<char*>(&value), size, offset);
    return value;
  };
  Dump dump;
  while (!bytes.empty()) {
    const std::size_t length = number(0);
    if (length <= header_size || length > std::min<std::size_t>(bytes.size(), 4094) ||
        number(20) < 1 << 30 || number(24, 8) > 1'000'000'000 || number(32) > 65536 ||
        number(44) > 65536) {
      dump.is_damaged |= bytes.front() != '\0';
      bytes.remove_prefix(1);
      continue;
    }
    std::vector<std::string> parts(1);
    for (const char byte : bytes.substr(header_size, length - header_size)) {
      if (byte == '\0' && parts.size() < 3) {
        parts.emplace_back();
      } else {
        parts.back() += byte;
      }
    }
    // The message is the last part: the names of the function and then the file may be left out.
    parts.insert(parts.end() - 1, 3 - parts.size(), "");
    const std::uint64_t time = number(20) * 1'000'000 + number(24, 8);
    dump.text += fmt::format("{:08x}:{:08x}:{}.{}{}:{}.{:06}:{}:{}:{}:({}:{}:{}()) {}", number(8),
                             number(12), number(16, 2), number(18, 2), number(4) % 2 ? "F" : "",
                             time / 1'000'000, time % 1'000'000, number(32), number(36), number(40),
                             parts[0], number(44), parts[1], parts[2]);
    if (!dump.text.ends_with('\n')) dump.text += '\n';
    bytes.remove_prefix(length);
  }
  return dump;
}

/// Gives its bytes a few at a time, as a pipe may.
class Trickle final : public ByteSource {
 public:
  Trickle(std::string_view bytes, std::size_t step) : bytes_(bytes), step_(step) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t size = bytes_.copy(into.data(), std::min(into.size(), step_));
    bytes_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view bytes_;
  std::size_t step_;
};

Dump decoded(std::string_view bytes, std::size_t step) {
  const auto source =
      lustre_dump_as_text(std::make_unique<BufferedSource>(std::make_unique<Trickle>(bytes, step)));
  Dump dump;
  try {
    std::vector<char> piece(step);
    while (const std::size_t size = source->read(piece)) dump.text.append(piece.data(), size);
  } catch (const Error&) {
    dump.is_damaged = true;
  }
  return dump;
}

}  // namespace

void fuzz(std::string_view input) {
  const Dump dump = decoded(input, input.size() % 300 + 1);
  check(dump == decoded_naively(input));
  const auto parser = make_lustre_parser();
  const std::string text = to_valid_utf8(dump.text);
  for (const auto line : std::views::split(text, '\n') | std::views::take(20)) {
    check_line(*parser, *make_lustre_parser(), {line.begin(), line.end()});
  }
}

}  // namespace finetooth
