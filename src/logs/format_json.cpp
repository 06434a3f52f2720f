// One JSON object on each line. Nested objects give dotted names; an array stays JSON text.
//
// A line is walked from quote to quote, which finds its members and checks its structure. Values
// are decoded only when asked for, by simdjson if they have escapes or are arrays. One that it
// refuses, such as Python's NaN or half an emoji, stays as it was written and costs no other field.
#include <simdjson.h>

#include <charconv>

#include "logs/keyed_parser.hpp"
#include "text/vector_scan.hpp"

namespace finetooth {
namespace {

static_assert(read_slack >= simdjson::SIMDJSON_PADDING);

/// Each member repeats its object's path, so a long one would multiply the line's size.
constexpr std::size_t longest_path = 200;

bool is_number_character(char c) {
  return is_digit(c) || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
}

/// A place in a line, and the quotes that are still to come. Small enough to live in registers.
struct Walk {
  const char* line;
  const char* at;
  const char* end;
  /// The offsets of the quotes that start and end strings.
  const std::uint32_t* quote;
  const std::uint32_t* last_quote;

  /// Passes blanks. NUL at the end.
  char peek() {
    for (; at != end; ++at) {
      if (!is_blank(*at)) return *at;
    }
    return '\0';
  }

  bool skip(char wanted) {
    if (peek() != wanted) return false;
    ++at;
    return true;
  }

  /// Without its quotes.
  bool take_string(std::string_view& text) {
    if (peek() != '"' || quote >= last_quote || line + quote[0] != at) return false;
    text = {at + 1, line + quote[1]};
    at = line + quote[1] + 1;
    quote += 2;
    return true;
  }

  /// An array or an object, by its brackets alone.
  bool take_nested(std::string_view& text) {
    const char* const start = at;
    for (std::size_t depth = 0; at != end;) {
      if (*at == '"') {
        if (!take_string(text)) return false;
        continue;
      }
      const char c = *at++;
      if (c == '[' || c == '{') ++depth;
      if ((c != ']' && c != '}') || --depth > 0) continue;
      text = {start, at};
      return true;
    }
    return false;
  }

  bool take_bare(std::string_view& text) {
    const char* const start = at;
    while (at != end && is_number_character(*at)) ++at;
    if (at == start || !is_digit(at[-1])) {
      static constexpr auto words = std::to_array<std::string_view>(
          {"true", "false", "null", "NaN", "Infinity", "-Infinity"});
      const auto* word = std::ranges::find_if(
          words,
          [rest = std::string_view(start, end)](auto each) { return rest.starts_with(each); });
      if (word == words.end()) return false;
      at = start + word->size();
    }
    text = {start, at};
    return true;
  }
};

class JsonParser final : public KeyedParser {
 public:
  JsonParser() { library_.number_as_string(true); }

  /// The no-break spaces within strings are data.
  bool parse_untidy(std::string_view line) override {
    return parse(line) || Parser::parse_untidy(line);
  }

 private:
  bool read_pairs(std::string_view line, std::vector<Pair>& pairs) override {
    Walk walk{line.data(), line.data(), line.data() + line.size(), nullptr, nullptr};
    if (!walk.skip('{')) return false;
    const std::span<const std::uint32_t> quotes = find_delimiters(line);
    if (quotes.size() % 2 != 0) return false;
    walk.quote = quotes.data();
    walk.last_quote = quotes.data() + quotes.size();
    texts_used_ = 0;
    paths_.clear();
    if (!read_members(walk, pairs)) return false;
    // Exports write an array with one object on each line.
    walk.skip(',');
    walk.peek();
    return walk.at == walk.end;
  }

  /// The quotes that no backslash escapes.
  std::span<const std::uint32_t> find_delimiters(std::string_view line) {
    if (room_for_quotes_ < line.size()) {
      room_for_quotes_ = 2 * line.size();
      quotes_ = std::make_unique_for_overwrite<std::uint32_t[]>(room_for_quotes_ + read_slack);
    }
    const QuoteSurvey found = find_quotes(line, quotes_.get());
    has_escapes_ = found.has_backslash;
    std::uint32_t* end = quotes_.get() + found.count;
    if (has_escapes_) {
      end = std::remove_if(quotes_.get(), end,
                           [&](std::uint32_t place) { return is_escaped(line.substr(0, place)); });
    }
    return {quotes_.get(), end};
  }

  /// From after the first brace to after its partner.
  bool read_members(Walk& walk, std::vector<Pair>& pairs) {
    for (bool is_first = true;;) {
      if (walk.skip('}')) {
        if (paths_.empty()) return true;
        paths_.pop_back();
        is_first = false;
        continue;
      }
      std::string_view name;
      if ((!is_first && !walk.skip(',')) || !walk.take_string(name) || !walk.skip(':'))
        return false;
      if (has_escapes_) name = unescaped(name);
      if (!paths_.empty()) name = dotted(paths_.back(), name);

      const char first = walk.peek();
      is_first = first == '{' && name.size() < longest_path;
      if (is_first) {
        paths_.push_back(name);
        ++walk.at;
        continue;
      }
      std::string_view text;
      const bool is_value = first == '"'                   ? walk.take_string(text)
                            : first == '[' || first == '{' ? walk.take_nested(text)
                                                           : walk.take_bare(text);
      if (!is_value) return false;
      pairs.emplace_back(name, text, first == '"');
    }
  }

  Value decode(const Pair& pair) override {
    const std::string_view text = pair.text;
    if (pair.is_quoted) return Value::of_text(has_escapes_ ? unescaped(text) : text);
    switch (text.front()) {
      case 'n':
        return {};
      case 't':
      case 'f':
        return {Value::Kind::boolean, text.front() == 't' ? 1 : 0};
      case '[':
      case '{':
        if (simdjson::dom::element nested; read_with_library(text, nested)) {
          return Value::of_text(kept(simdjson::minify(nested)));
        }
        return Value::of_text(text);
      default:
        return number_in(text);
    }
  }

  /// An integer beyond 63 bits is text, and so keeps every digit.
  static Value number_in(std::string_view text) {
    const char* const end = text.data() + text.size();
    Value value{Value::Kind::integer};
    std::from_chars_result read = std::from_chars(text.data(), end, value.integer);
    if (read.ptr != end) {
      value = {Value::Kind::real};
      read = std::from_chars(text.data(), end, value.real);
    }
    return read.ptr == end && read.ec == std::errc() ? value : Value::of_text(text);
  }

  /// `text` lies between its quotes.
  std::string_view unescaped(std::string_view text) {
    simdjson::dom::element string;
    const bool is_decoded = text.find('\\') != std::string_view::npos &&
                            read_with_library({text.data() - 1, text.size() + 2}, string);
    return is_decoded ? kept(string.get_string().value_unsafe()) : text;
  }

  bool read_with_library(std::string_view json, simdjson::dom::element& element) {
    return library_.parse(json.data(), json.size(), false).get(element) == simdjson::SUCCESS;
  }

  std::string_view dotted(std::string_view path, std::string_view name) {
    ByteBuffer& text = new_text();
    text.assign(path);
    text.append('.');
    text.append(name);
    return text.view();
  }

  std::string_view kept(std::string_view passing) {
    ByteBuffer& text = new_text();
    text.assign(passing);
    return text.view();
  }

  ByteBuffer& new_text() {
    if (texts_used_ == texts_.size()) texts_.emplace_back();
    return texts_[texts_used_++];
  }

  simdjson::dom::parser library_;
  std::unique_ptr<std::uint32_t[]> quotes_;
  std::size_t room_for_quotes_ = 0;
  bool has_escapes_ = false;
  /// Of the objects that the walk is in.
  std::vector<std::string_view> paths_;
  std::vector<ByteBuffer> texts_;
  std::size_t texts_used_ = 0;
};

}  // namespace

std::unique_ptr<Parser> make_json_parser() { return std::make_unique<JsonParser>(); }

}  // namespace finetooth
