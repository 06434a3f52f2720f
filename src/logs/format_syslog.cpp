// [<PRIORITY>]TIME HOST PROGRAM[PID]: MESSAGE, with either kind of time; and RFC 5424.
#include <array>

#include "logs/parser.hpp"
#include "text/decode.hpp"

namespace finetooth {
namespace {

class SyslogParser final : public Parser {
 public:
  bool parse(std::string_view line) override {
    TextCursor in(line);
    priority_.reset();
    if (in.skip('<')) {
      priority_ = in.number(1, 3);
      if (!priority_ || !in.skip('>')) return false;
    }
    const bool is_rfc_5424 = priority_ && in.skip("1 ");
    const bool has_iso_time = is_digit(in.peek());
    time_ = take_time(in);
    if ((!time_ && !(is_rfc_5424 && in.skip('-'))) || !in.skip(' ')) return false;
    host_ = take_item(in);
    if (is_rfc_5424) return parse_rfc_5424(in);
    // Applications too start lines with a time, a word and a name.
    if (host_.empty() || !is_name_character(host_.front()) || host_.ends_with(':') ||
        level_named(host_) || (has_iso_time && !priority_ && !time_->ahead_of_utc)) {
      return false;
    }
    return parse_program(in) || !has_iso_time;
  }

  std::optional<Time> time(Calendar& calendar) override {
    return time_ ? calendar.resolve(*time_) : std::nullopt;
  }

  /// Files do not keep the priority, but many programs start a message with its level.
  std::optional<Level> level() override {
    if (priority_) return level_of_syslog_severity(*priority_);
    TextCursor in(message_);
    // The kernel's own clock.
    if (TextCursor ahead = in; ahead.skip('[') && (ahead.take_until(']'), ahead.skip("] ")))
      in = ahead;
    const std::string_view word = in.take_while(is_letter);
    if (in.peek() != ':') return std::nullopt;
    return word == "LustreError" || word == "LNetError" ? Level::error : level_named(word);
  }

  std::string_view message() override { return message_; }
  std::string_view source() override { return program_; }

  std::span<const LogField> fields() const override {
    using enum ColumnType;
    static const auto all =
        std::to_array<LogField>({{"host", text}, {"program", text}, {"pid", integer}});
    return all;
  }
  Value field(int index) override {
    if (index < 2) return Value::if_any(index == 0 ? host_ : program_);
    const Value pid = Value::typed(pid_);
    return pid.kind == Value::Kind::integer ? pid : Value();
  }

 private:
  /// A hyphen stands for nothing.
  static std::string_view take_item(TextCursor& in) {
    const std::string_view item = in.take_until(' ');
    in.skip_blanks();
    return item == "-" ? std::string_view() : item;
  }

  bool parse_program(TextCursor in) {
    message_ = in.rest();
    program_ = in.take_while([](char c) { return c != '[' && c != ':' && c != ' '; });
    pid_ = in.skip('[') ? in.digits() : std::string_view();
    if (program_.empty() || (!pid_.empty() && !in.skip(']')) || !in.skip(':')) {
      program_ = pid_ = {};
      return false;
    }
    in.skip(' ');
    message_ = in.rest();
    return true;
  }

  bool parse_rfc_5424(TextCursor in) {
    program_ = take_item(in);
    pid_ = take_item(in);
    take_item(in);
    // Structured data stays in the message.
    if (in.rest() == "-" || in.rest().starts_with("- ")) take_item(in);
    in.skip(byte_order_mark);
    message_ = in.rest();
    return true;
  }

  std::optional<int> priority_;
  std::optional<WrittenTime> time_;
  std::string_view host_, program_, pid_, message_;
};

}  // namespace

std::unique_ptr<Parser> make_syslog_parser() { return std::make_unique<SyslogParser>(); }

}  // namespace finetooth
