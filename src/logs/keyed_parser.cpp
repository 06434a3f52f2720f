#include "logs/keyed_parser.hpp"

#include <bit>

namespace finetooth {
namespace {

/// A line's own `file`, say, would be hidden by the common field. It is found under this prefix.
constexpr std::string_view own_prefix = "record.";

std::optional<Level> level_in(const Value& value) {
  const Value number = value.kind == Value::Kind::text ? Value::typed(value.text) : value;
  if (number.kind != Value::Kind::integer) return level_named(value.text);
  if (number.integer >= 0 && number.integer < 8) return level_of_syslog_severity(number.integer);
  // As pino and Bunyan number them.
  if (number.integer < 10 || number.integer > 60) return std::nullopt;
  return static_cast<Level>(number.integer / 10 - 1);
}

}  // namespace

inline Value KeyedParser::value_of(Pair& pair) {
  Value value = pair.is_decoded ? Value::of_text(pair.text) : decode(pair);
  if (value.kind == Value::Kind::text) {
    pair.text = value.text;
    pair.is_decoded = true;
  }
  return value;
}

KeyedParser::Pair* KeyedParser::pair_for(Role role) {
  using enum Role;
  // Of two names for one role, the earlier wins.
  static constexpr auto names = std::to_array<std::pair<std::string_view, Role>>({
      {"time", time},
      {"timestamp", time},
      {"@timestamp", time},
      {"ts", time},
      {"datetime", time},
      {"asctime", time},
      {"Timestamp", time},
      {"@t", time},
      {"__REALTIME_TIMESTAMP", time},
      {"date", time},
      {"t", time},
      {"level", level},
      {"severity", level},
      {"levelname", level},
      {"log.level", level},
      {"lvl", level},
      {"loglevel", level},
      {"Level", level},
      {"@l", level},
      {"PRIORITY", level},
      {"message", message},
      {"msg", message},
      {"MESSAGE", message},
      {"Message", message},
      {"@m", message},
      {"log", message},
      {"event", message},
      {"logger", source},
      {"logger_name", source},
      {"log.logger", source},
      {"component", source},
      {"service", source},
      {"service.name", source},
      {"SYSLOG_IDENTIFIER", source},
      {"caller", source},
      {"source", source},
      {"app", source},
      {"name", source},
  });
  // For each first letter and each size, the names that have it, so that most keys are dismissed
  // at once.
  static constexpr auto by_initial = [] {
    std::array<std::uint64_t, 256> sets{};
    for (std::size_t i = 0; i < names.size(); ++i) sets[names[i].first[0]] |= std::uint64_t{1} << i;
    return sets;
  }();
  static constexpr auto by_size = [] {
    std::array<std::uint64_t, 32> sets{};
    for (std::size_t i = 0; i < names.size(); ++i)
      sets[names[i].first.size()] |= std::uint64_t{1} << i;
    return sets;
  }();

  if (!std::exchange(roles_known_, true)) {
    by_role_ = {};
    std::array<std::size_t, 4> best{SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
    for (Pair& pair : pairs_) {
      if (pair.name.empty() || pair.name.size() >= by_size.size()) continue;
      for (std::uint64_t set =
               by_initial[static_cast<unsigned char>(pair.name[0])] & by_size[pair.name.size()];
           set != 0; set &= set - 1) {
        const std::size_t i = std::countr_zero(set);
        const auto slot = static_cast<std::size_t>(names[i].second);
        if (names[i].first != pair.name || i > best[slot]) continue;
        if (!pair.is_quoted && pair.text == "null" && value_of(pair).is_missing()) break;
        best[slot] = i;
        by_role_[slot] = &pair;
        break;
      }
    }
  }
  return by_role_[static_cast<std::size_t>(role)];
}

Value KeyedParser::value_for(Role role) {
  Pair* pair = pair_for(role);
  return pair != nullptr ? value_of(*pair) : Value();
}

std::optional<Time> KeyedParser::time(Calendar& calendar) {
  if (!time_) time_ = calendar.time_in(value_for(Role::time));
  return time_;
}

std::optional<Level> KeyedParser::level() { return level_in(value_for(Role::level)); }

std::string_view KeyedParser::message() {
  const Value value = value_for(Role::message);
  if (value.is_missing()) return line_;
  if (value.kind == Value::Kind::text) return value.text;
  // A copy, for its read_slack.
  std::string scratch;
  message_.assign(value.spelled(scratch));
  return message_.view();
}

std::string_view KeyedParser::source() { return value_for(Role::source).text; }

int KeyedParser::find_field(std::string_view name) {
  if (name.starts_with(own_prefix) && is_common_field(name.substr(own_prefix.size()))) {
    name.remove_prefix(own_prefix.size());
  }
  asked_for_.emplace_back(name);
  return asked_for_.size() - 1;
}

Value KeyedParser::field(int index) {
  // The last of two equal keys counts, as in most JSON readers.
  const auto found = std::ranges::find(pairs_.rbegin(), pairs_.rend(),
                                       std::string_view(asked_for_[index]), &Pair::name);
  return found == pairs_.rend() ? Value() : value_of(*found);
}

void KeyedParser::list_entries(Calendar& calendar, std::vector<Entry>& entries) {
  static constexpr auto own_names = std::to_array<std::string_view>(
      {"record.file", "record.line_number", "record.time", "record.level", "record.message"});
  const std::array<const Pair*, 3> used = {time(calendar) ? pair_for(Role::time) : nullptr,
                                           level() ? pair_for(Role::level) : nullptr,
                                           pair_for(Role::message)};
  for (Pair& pair : pairs_) {
    if (std::ranges::count(used, &pair) > 0) continue;
    // Made in place: copying a value that has just been written stalls the processor.
    new (&entries.emplace_back(pair.name).value) Value(value_of(pair));
    if (!is_common_field(pair.name)) continue;
    entries.back().name = *std::ranges::find_if(
        own_names, [&](std::string_view own) { return own.ends_with(pair.name); });
  }
}

}  // namespace finetooth
