// CLIENT IDENT USER [TIME] "REQUEST" STATUS BYTES ["REFERRER" "AGENT"], from Apache and nginx.
#include <array>

#include "logs/parser.hpp"

namespace finetooth {
namespace {

std::optional<std::string_view> take_quoted(TextCursor& in) {
  return in.skip(' ') ? in.quoted() : std::nullopt;
}

Value unless_hyphen(std::string_view text) { return text == "-" ? Value() : Value::if_any(text); }

class AccessParser final : public Parser {
 public:
  bool parse(std::string_view line) override {
    TextCursor in(line);
    client_ = in.take_until(' ');
    if (client_.empty() || !in.skip(' ')) return false;
    // Proxies list the real client first.
    std::string_view item = client_;
    for (; item.ends_with(','); in.skip(' ')) item = in.take_until(' ');
    if (client_.ends_with(',')) client_.remove_suffix(1);
    item = in.take_until(' ');
    if (item.empty() || !in.skip(' ')) return false;
    // With virtual hosts the line starts with the server, and the ident's place has the client.
    if (item.size() > 1 && item.find_first_of(".:") != std::string_view::npos && in.skip("- "))
      client_ = item;
    user_ = in.take_until('[');
    if (!user_.ends_with(' ') || !in.skip('[')) return false;
    user_.remove_suffix(1);
    time_ = in.take_until(']');
    const std::optional<std::string_view> request = in.skip(']') ? take_quoted(in) : std::nullopt;
    const std::optional<int> status = request && in.skip(' ') ? in.number(3, 3) : std::nullopt;
    if (!status || !in.skip(' ')) return false;
    request_ = *request;
    status_ = *status;
    bytes_ = in.digits();
    if (bytes_.size() > 18 || (bytes_.empty() && !in.skip('-'))) return false;
    rest_ = in.rest();
    return true;
  }

  std::optional<Time> time(Calendar& calendar) override {
    return calendar.time_in(Value::of_text(time_));
  }
  std::optional<Level> level() override {
    return status_ >= 500 ? Level::error : status_ >= 400 ? Level::warning : Level::info;
  }
  std::string_view message() override { return request_; }
  std::string_view source() override { return client_; }

  std::span<const LogField> fields() const override {
    using enum ColumnType;
    static const auto all = std::to_array<LogField>({{"client", text},
                                                     {"user", text},
                                                     {"method", text},
                                                     {"path", text},
                                                     {"protocol", text},
                                                     {"status", integer},
                                                     {"bytes", integer},
                                                     {"referrer", text},
                                                     {"user_agent", text}});
    return all;
  }

  Value field(int index) override {
    switch (static_cast<Name>(index)) {
      case Name::client:
        return Value::of_text(client_);
      case Name::user:
        return unless_hyphen(user_);
      case Name::method:
      case Name::path:
      case Name::protocol:
        return Value::if_any(request_parts()[index - static_cast<int>(Name::method)]);
      case Name::status:
        return Value::of_integer(status_);
      case Name::bytes:
        return bytes_.empty() ? Value() : Value::of_integer(value_of_digits(bytes_));
      case Name::referrer:
      case Name::user_agent:
        break;
    }
    TextCursor in(rest_);
    if (static_cast<Name>(index) == Name::user_agent) take_quoted(in);
    return unless_hyphen(take_quoted(in).value_or(""));
  }

 private:
  /// In the order of fields().
  enum class Name : std::uint8_t {
    client,
    user,
    method,
    path,
    protocol,
    status,
    bytes,
    referrer,
    user_agent
  };

  /// All empty for the junk that scanners send.
  std::array<std::string_view, 3> request_parts() const {
    TextCursor in(request_);
    const std::string_view method = in.take_while(is_upper);
    if (method.empty() || !in.skip(' ')) return {};
    const std::size_t protocol = in.rest().rfind(" HTTP/");
    const std::string_view path = in.take(protocol);
    in.skip(' ');
    return {method, path, in.rest()};
  }

  std::string_view client_, user_, time_, request_, bytes_, rest_;
  int status_ = 0;
};

}  // namespace

std::unique_ptr<Parser> make_access_parser() { return std::make_unique<AccessParser>(); }

}  // namespace finetooth
