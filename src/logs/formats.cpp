#include "logs/formats.hpp"

#include <array>

#include "base/fail.hpp"
#include "base/near_matches.hpp"
#include "base/printable.hpp"
#include "base/serial.hpp"
#include "logs/lustre.hpp"

namespace finetooth {
namespace {

constexpr std::array<std::string_view, log_format_count> format_names = {
    "lustre", "json", "access", "syslog", "logfmt", "app", "plain", "pattern"};

class PlainParser final : public Parser {
 public:
  bool parse(std::string_view line) override {
    line_ = line;
    return true;
  }
  bool parse_untidy(std::string_view line) override { return parse(line); }
  std::optional<Time> time(Calendar& /*calendar*/) override { return std::nullopt; }
  std::optional<Level> level() override { return std::nullopt; }
  std::string_view message() override { return line_; }
  std::string_view source() override { return {}; }
  Value field(int /*index*/) override { return {}; }

 private:
  std::string_view line_;
};

/// An indented line, or one of the others that Java and Python put in a stack trace.
bool looks_like_a_stack_trace(std::string_view line) {
  if (line.empty()) return false;
  if (is_blank(line.front())) return true;
  for (const std::string_view start :
       {"Caused by: ", "Traceback (", "During handling of ", "The above exception "}) {
    if (line.starts_with(start)) return true;
  }
  TextCursor in(line);
  const std::string_view name =
      in.take_while([](char c) { return is_name_character(c) || c == '.' || c == '$'; });
  return (in.at_end() || in.peek() == ':') &&
         (name.ends_with("Exception") || (name.ends_with("Error") && name != "Error"));
}

LogFormat detect_format(std::string_view head) {
  constexpr std::size_t most_lines = 200;
  constexpr int enough_in_a_row = 8;
  constexpr auto candidates = static_cast<std::size_t>(LogFormat::plain);

  std::array<std::unique_ptr<Parser>, candidates> parsers;
  std::array<int, candidates> records{};
  int lines = 0;
  ByteBuffer line;
  ByteBuffer scratch;
  for (std::size_t seen = 0; !head.empty() && seen < most_lines; ++seen) {
    const std::string_view to_newline = head.substr(0, head.find('\n'));
    const std::string_view bytes = to_newline.substr(0, to_newline.find('\r'));
    head.remove_prefix(std::min(head.size(), bytes.size() + 1));
    if (bytes.empty()) continue;
    line.assign(to_valid_utf8(bytes));
    std::size_t format = 0;
    for (; format < candidates; ++format) {
      if (!parsers[format]) parsers[format] = make_parser(static_cast<LogFormat>(format));
      if (parsers[format]->parse_untidy(line.view())) break;
    }
    // The head may end within a line, which JSON cannot get past.
    if (format == candidates && head.empty() && bytes.starts_with("{\"")) {
      format = static_cast<std::size_t>(LogFormat::json);
    }
    if (format == candidates) {
      lines += looks_like_a_stack_trace(tidied(line.view(), scratch)) ? 0 : 1;
      continue;
    }
    ++lines;
    ++records[format];
    if (lines == enough_in_a_row && records[format] == lines) break;
  }
  const auto count_of = [&](LogFormat format) -> int& {
    return records[static_cast<std::size_t>(format)];
  };
  // Every line that fits syslog fits app too, but not the other way round.
  if (4 * count_of(LogFormat::app) > count_of(LogFormat::syslog)) {
    count_of(LogFormat::app) += std::exchange(count_of(LogFormat::syslog), 0);
  }
  const auto* best = std::ranges::max_element(records);
  const auto format = static_cast<LogFormat>(best - records.begin());
  const bool fits = *best > 0 && (5 * *best >= lines || format == LogFormat::lustre);
  return fits ? format : LogFormat::plain;
}

class LogFraming final : public PortableFraming {
 public:
  explicit LogFraming(FramingSettings settings) : settings_(std::move(settings)) {}

  Saved save() const override { return {"logs.framing", to_bytes(settings_)}; }

  bool is_binary(std::string_view start) const override {
    return settings_.format != LogFormat::plain && is_binary_lustre_dump(start);
  }
  std::unique_ptr<ByteSource> to_text(std::unique_ptr<BufferedSource> source) const override {
    return lustre_dump_as_text(std::move(source));
  }

  int dialect_of(std::string_view lines) const override {
    if (!settings_.needs_fields) return static_cast<int>(LogFormat::plain);
    return static_cast<int>(settings_.format ? *settings_.format : detect_format(lines));
  }

  bool joins_lines(int dialect) const override {
    return dialect != static_cast<int>(LogFormat::plain);
  }

  bool starts_record(int dialect, std::string_view line) const override {
    const auto format = static_cast<LogFormat>(dialect);
    ByteBuffer scratch;
    if (!continues_record(format, tidied(line, scratch))) return true;
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<Parser>& parser = parsers_.at(dialect);
    if (!parser) parser = make_parser(format, settings_.pattern);
    return parser->parse_untidy(line);
  }

 private:
  FramingSettings settings_;
  mutable std::mutex mutex_;
  mutable std::array<std::unique_ptr<Parser>, log_format_count> parsers_;
};

}  // namespace

int Parser::find_field(std::string_view name) {
  const auto found = std::ranges::find(fields(), name, &LogField::name);
  return found == fields().end() ? -1 : found - fields().begin();
}

bool is_common_field(std::string_view name) {
  return name == "file" || name == "line_number" || name == "time" || name == "level" ||
         name == "message";
}

std::string_view name_of(LogFormat format) {
  return format_names[static_cast<std::size_t>(format)];
}

std::optional<LogFormat> log_format_named(std::string_view name) {
  if (name == "auto") return std::nullopt;
  const std::vector<std::string> known(format_names.begin(), format_names.end() - 1);
  const auto found = std::ranges::find(known, name);
  if (found == known.end()) {
    fail(ErrorKind::usage, "unknown --log-format {}; {}", name, suggest_from(known, name));
  }
  return static_cast<LogFormat>(found - known.begin());
}

std::unique_ptr<Parser> make_parser(LogFormat format, const std::string& pattern) {
  switch (format) {
    case LogFormat::lustre:
      return make_lustre_parser();
    case LogFormat::json:
      return make_json_parser();
    case LogFormat::access:
      return make_access_parser();
    case LogFormat::syslog:
      return make_syslog_parser();
    case LogFormat::logfmt:
      return make_logfmt_parser();
    case LogFormat::app:
      return make_app_parser();
    case LogFormat::pattern:
      return make_pattern_parser(pattern);
    case LogFormat::plain:
      break;
  }
  return std::make_unique<PlainParser>();
}

bool continues_record(LogFormat format, std::string_view line) {
  // Their messages may hold any lines. lctl ends a dump with its own count of them.
  if (format == LogFormat::lustre) return !line.starts_with("Debug log: ");
  if (format == LogFormat::app) return true;
  return format != LogFormat::plain && looks_like_a_stack_trace(line);
}

std::shared_ptr<const PortableFraming> log_framing(FramingSettings settings) {
  return std::make_shared<LogFraming>(std::move(settings));
}

}  // namespace finetooth
