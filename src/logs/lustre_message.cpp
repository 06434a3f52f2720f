#include <array>
#include <charconv>

#include "logs/lustre.hpp"
#include "logs/text_cursor.hpp"
#include "text/vector_scan.hpp"

namespace finetooth {
namespace {

/// Where the run of such characters that ends at `end` begins.
template <class Test>
std::size_t start_of_run(std::string_view text, std::size_t end, Test test) {
  while (end > 0 && test(text[end - 1])) --end;
  return end;
}

Value integer_at_start(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole = end == text.data() + text.size() || !is_name_character(*end);
  return error == std::errc() && is_whole ? Value::of_integer(number) : Value();
}

bool is_found(std::string_view text) { return !text.empty(); }
bool is_found(const Value& value) { return !value.is_missing(); }

bool is_uuid(std::string_view text) {
  if (text.size() != 36 || text[13] != '-' || text[18] != '-' || text[23] != '-') return false;
  int hex_digits = 0;
  for (const char c : text) hex_digits += is_hex(c) ? 1 : 0;
  return hex_digits == 32;
}

}  // namespace

LustreMessage::LustreMessage(std::string_view text) : text_(text) {
  if (!text.starts_with("Handl") && !text.starts_with("Sending RPC ") &&
      !text.starts_with("Completed RPC ")) {
    return;
  }
  TextCursor in(text.substr(find_literal(text, "pname:cluuid")));
  const bool lists_job = in.take_until(' ').ends_with(":job");
  in.skip(' ');
  const std::string_view values = in.take_until(' ');
  // A process name may hold a colon, as kworker/0:1 does. The first value with a hyphen is next.
  const std::size_t hyphen = values.find('-', values.find(':'));
  if (hyphen == std::string_view::npos) return;
  TextCursor each(values.substr(values.rfind(':', hyphen) + 1));
  const auto next = [&] {
    const std::string_view value = each.take_until(':');
    each.skip(':');
    return value;
  };
  Listed& listed = listed_.emplace();
  listed.uuid = TextCursor(next()).take_until('+');
  next();
  listed.xid = next();
  listed.peer = next();
  listed.opcode = next();
  if (lists_job) listed.job = each.rest();
}

template <class Read>
auto LustreMessage::first_at(std::string_view anchor, const Read& read) const {
  for (std::size_t at = 0; (at += find_literal(text_.substr(at), anchor)) < text_.size(); ++at) {
    if (const auto answer = read(at); is_found(answer)) return answer;
  }
  return decltype(read(0))();
}

std::string_view LustreMessage::nid() const {
  // After the number of the peer's process, as in 12345-192.0.2.1@tcp.
  if (listed_) return listed_->peer.substr(listed_->peer.find('-') + 1);
  static constexpr auto networks = std::to_array<std::string_view>(
      {"o2ib", "tcp", "lo", "gni", "kfi", "efa", "gip", "ptlf", "ptl", "elan", "ra", "mx", "gm"});
  return first_at("@", [&](std::size_t at) -> std::string_view {
    if (at == 0 || !is_digit(text_[at - 1])) return {};
    TextCursor in(text_.substr(at + 1));
    if (std::ranges::none_of(networks, [&](std::string_view name) { return in.skip(name); })) {
      return {};
    }
    in.digits();
    if (is_name_character(in.peek())) return {};
    const std::size_t start =
        start_of_run(text_, at, [](char c) { return is_digit(c) || c == '.'; });
    return {text_.data() + start, in.rest().data()};
  });
}

std::string_view LustreMessage::client_uuid() const {
  if (listed_) return listed_->uuid;
  return first_at("-", [&](std::size_t at) {
    const std::string_view candidate = at >= 8 ? text_.substr(at - 8, 36) : std::string_view();
    return is_uuid(candidate) ? candidate : std::string_view();
  });
}

std::string_view LustreMessage::target() const {
  // Hyphens are many, and this is in both OST and MDT.
  if (text_.find('T') == std::string_view::npos) return {};
  return first_at("-", [&](std::size_t at) -> std::string_view {
    TextCursor in(text_.substr(at + 1));
    if (!in.skip("OST") && !in.skip("MDT")) return {};
    const std::size_t start = start_of_run(text_, at, [](char c) { return is_name_character(c); });
    if (start == at || std::ranges::count_if(in.take(4), is_hex) != 4) return {};
    return {text_.data() + start, in.rest().data()};
  });
}

std::string_view LustreMessage::job() const {
  if (listed_) return listed_->job;
  return first_at(
      " job:'", [&](std::size_t at) { return TextCursor(text_.substr(at + 6)).take_until('\''); });
}

std::string_view LustreMessage::lock_handle() const {
  return first_at("lock: ", [&](std::size_t at) -> std::string_view {
    TextCursor in(text_.substr(at + 6));
    in.take_while(is_hex);
    return in.skip("/0x") ? in.take_while(is_hex) : std::string_view();
  });
}

Value LustreMessage::opcode() const {
  if (listed_) return integer_at_start(listed_->opcode);
  return first_at("->", [&](std::size_t at) {
    const std::size_t start = start_of_run(text_, at, [](char c) { return is_digit(c); });
    return text_.substr(0, start).ends_with(" o") ? integer_at_start(text_.substr(start)) : Value();
  });
}

Value LustreMessage::xid() const {
  if (listed_) return integer_at_start(listed_->xid.substr(listed_->xid.starts_with('x') ? 1 : 0));
  return first_at(" x", [&](std::size_t at) {
    TextCursor after(text_.substr(at + 2));
    if (after.skip("id")) after.take_while([](char c) { return c == ' ' || c == '=' || c == ':'; });
    return is_digit(after.peek()) ? integer_at_start(after.rest()) : Value();
  });
}

Value LustreMessage::rc() const {
  return first_at("rc", [&](std::size_t at) {
    if (at > 0 && is_name_character(text_[at - 1])) return Value();
    TextCursor in(text_.substr(at + 2));
    if (in.take_while([](char c) { return c == ' ' || c == '=' || c == ':'; }).empty()) {
      return Value();
    }
    // "Process leaving" prints it unsigned, then signed, then in hex.
    if (TextCursor ahead = in; !ahead.digits().empty() && ahead.skip(" : ")) in = ahead;
    return integer_at_start(in.rest());
  });
}

}  // namespace finetooth
