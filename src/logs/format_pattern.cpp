// The user's own format: the named groups of --pattern.
#include "logs/named_groups.hpp"

namespace finetooth {
namespace {

class PatternParser final : public Parser {
 public:
  explicit PatternParser(const std::string& pattern) : groups_(pattern, "--pattern") {}

  bool parse(std::string_view line) override {
    line_ = line;
    return groups_.search(line);
  }

  /// The pattern may have been written for the line as it is.
  bool parse_untidy(std::string_view line) override {
    return Parser::parse_untidy(line) || parse(line);
  }

  std::optional<Time> time(Calendar& calendar) override {
    return calendar.time_in(groups_.value(time_));
  }
  std::optional<Level> level() override { return level_named(groups_.value(level_).text); }
  std::string_view message() override {
    const Value message = groups_.value(message_);
    return message.is_missing() ? line_ : message.text;
  }
  std::string_view source() override { return groups_.value(source_).text; }

  std::span<const LogField> fields() const override { return groups_.fields(); }
  Value field(int index) override { return groups_.value(index); }

 private:
  NamedGroups groups_;
  int time_ = groups_.find("time");
  int level_ = groups_.find("level");
  int message_ = groups_.find("message");
  int source_ = groups_.find("source");
  std::string_view line_;
};

}  // namespace

std::unique_ptr<Parser> make_pattern_parser(const std::string& pattern) {
  return std::make_unique<PatternParser>(pattern);
}

}  // namespace finetooth
