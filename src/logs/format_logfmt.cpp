// key=value key="a value" …
#include "logs/keyed_parser.hpp"

namespace finetooth {
namespace {

constexpr auto key_characters = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    table[byte] = byte >= 128 || is_name_character(c) ||
                  std::string_view(".-@/#").find(c) != std::string_view::npos;
  }
  return table;
}();

class LogfmtParser final : public KeyedParser {
  bool read_pairs(std::string_view line, std::vector<Pair>& pairs) override {
    unescaped_.clear();
    std::size_t with_values = 0;
    TextCursor in(line);
    do {
      const std::string_view name =
          in.take_while([](unsigned char byte) { return key_characters[byte]; });
      if (name.empty()) return false;
      if (!in.skip('=')) {
        if (with_values == 0) return false;
        pairs.emplace_back(name, std::string_view(), false);
        continue;
      }
      ++with_values;
      if (in.peek() != '"') {
        pairs.emplace_back(name, in.take_while([](char c) { return !is_blank(c); }), false);
      } else if (const std::optional<std::string_view> text = in.quoted()) {
        pairs.emplace_back(name, *text, true);
      } else {
        return false;
      }
    } while (in.skip_blanks() && !in.at_end());
    // A sentence with an equals sign in it is not logfmt.
    return in.at_end() && 2 * with_values > pairs.size();
  }

  Value decode(const Pair& pair) override {
    // A key alone is a flag.
    if (pair.text.data() == nullptr) return {Value::Kind::boolean, 1};
    return pair.is_quoted ? Value::of_text(unescaped(pair.text)) : Value::typed(pair.text);
  }

  std::string_view unescaped(std::string_view text) {
    if (text.find('\\') == std::string_view::npos) return text;
    ByteBuffer& out = unescaped_.emplace_back();
    for (TextCursor in(text); out.append(in.take_until('\\')), in.skip('\\');) {
      const std::size_t known = std::string_view("\"\\nrt").find(in.peek());
      out.append(known == std::string_view::npos ? '\\' : "\"\\\n\r\t"[known]);
      if (known != std::string_view::npos) in.take(1);
    }
    return out.view();
  }

  std::vector<ByteBuffer> unescaped_;
};

}  // namespace

std::unique_ptr<Parser> make_logfmt_parser() { return std::make_unique<LogfmtParser>(); }

}  // namespace finetooth
