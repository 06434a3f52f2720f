#include "logs/time_parser.hpp"

#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "logs/time_steps.hpp"

namespace finetooth {
namespace {

namespace chrono = std::chrono;

constexpr auto units = std::to_array<std::pair<std::string_view, Time>>({{"d", one_day},
                                                                         {"h", one_hour},
                                                                         {"m", one_minute},
                                                                         {"s", one_second},
                                                                         {"ms", 1000},
                                                                         {"us", 1}});

/// Counted from 1, among names of three letters each.
std::optional<int> take_name(TextCursor& in, std::string_view names) {
  if (!is_upper(in.peek())) return std::nullopt;
  for (std::size_t at = 0; at < names.size(); at += 3) {
    if (in.skip(names.substr(at, 3))) return at / 3 + 1;
  }
  return std::nullopt;
}

std::optional<int> take_month(TextCursor& in) {
  return take_name(in, "JanFebMarAprMayJunJulAugSepOctNovDec");
}

bool set(int& field, std::optional<int> value) {
  field = value.value_or(0);
  return value.has_value();
}

bool take_date(TextCursor& in, WrittenTime& time) {
  if (take_name(in, "MonTueWedThuFriSatSun")) {
    in.skip(',');
    in.skip_blanks();
  }
  if (set(time.month, take_month(in))) {
    if (!in.skip_blanks() || !set(time.day, in.number(1, 2))) return false;
    TextCursor ahead = in;
    ahead.skip(',');
    if (ahead.skip(' ') && set(time.year, ahead.number(4, 4))) in = ahead;
    return true;
  }
  const std::string_view first = in.digits();
  if (first.size() == 8) {
    TextCursor digits(first);
    return set(time.year, digits.number(4, 4)) && set(time.month, digits.number(2, 2)) &&
           set(time.day, digits.number(2, 2));
  }
  const char mark = in.peek();
  // With dots, the day comes first everywhere, unless the year does.
  if (mark == '.' && (first.size() == 2 || first.size() == 1)) {
    time.day = value_of_digits(first);
    return in.skip('.') && set(time.month, in.number(1, 2)) && in.skip('.') &&
           set(time.year, in.number(4, 4));
  }
  if (first.empty() || first.size() > 4 ||
      (mark != '.' && mark != '-' && mark != '/' && mark != ' '))
    return false;
  in.skip(mark);
  if (set(time.month, take_month(in))) {
    time.day = value_of_digits(first);
    return in.skip(mark) && set(time.year, in.number(4, 4));
  }
  // Two digits and slashes are year, month and day, as in Spark's and Hadoop's log4j layout.
  const bool short_year = first.size() == 2 && mark == '/';
  time.year = value_of_digits(first) + (short_year ? 2000 : 0);
  return (first.size() == 4 || short_year) && mark != ' ' && set(time.month, in.number(1, 2)) &&
         in.skip(mark) && set(time.day, in.number(1, 2));
}

Time take_fraction(TextCursor& in) {
  static constexpr std::array<Time, 7> scale = {0, 100'000, 10'000, 1000, 100, 10, 1};
  const std::string_view digits = in.digits().substr(0, 6);
  return value_of_digits(digits) * scale[digits.size()];
}

bool take_time_of_day(TextCursor& in, WrittenTime& time) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!set(hour, in.number(1, 2)) || !in.skip(':') || !set(minute, in.number(2, 2))) return false;
  if (TextCursor ahead = in; ahead.skip(':') && set(second, ahead.number(2, 2))) in = ahead;
  time.of_day = hour * one_hour + minute * one_minute + second * one_second;
  if (TextCursor ahead = in; (ahead.skip('.') || ahead.skip(',')) && is_digit(ahead.peek())) {
    time.of_day += take_fraction(ahead);
    in = ahead;
  }
  // Java and browsers put a narrow no-break space before these.
  if (TextCursor ahead = in; hour <= 12 && (ahead.skip(' ') || ahead.skip("\u202F"))) {
    const bool is_late = ahead.skip("PM") || ahead.skip("pm");
    if ((is_late || ahead.skip("AM") || ahead.skip("am")) && !is_name_character(ahead.peek())) {
      time.of_day += ((is_late ? 12 : 0) - (hour == 12 ? 12 : 0)) * one_hour;
      in = ahead;
    }
  }
  return hour < 24 && minute < 60 && second <= 60;
}

/// As PostgreSQL, Go and `date` write them. Those with several meanings, such as CST, IST and BST,
/// are left to --timezone.
std::optional<Time> take_zone_letters(TextCursor& in) {
  static constexpr auto hours_ahead = std::to_array<std::pair<std::string_view, int>>({
      {"WET", 0},   {"WEST", 1},  {"CET", 1},   {"CEST", 2},  {"EET", 2},   {"EEST", 3},
      {"MSK", 3},   {"SAST", 2},  {"HKT", 8},   {"SGT", 8},   {"AWST", 8},  {"JST", 9},
      {"KST", 9},   {"AEST", 10}, {"AEDT", 11}, {"NZST", 12}, {"NZDT", 13}, {"EDT", -4},
      {"EST", -5},  {"MDT", -6},  {"MST", -7},  {"PDT", -7},  {"PST", -8},  {"AKDT", -8},
      {"AKST", -9}, {"HST", -10},
  });
  // Most lines go on with a level, which this dismisses: they end in T, but for MSK.
  const std::string_view start = in.rest().substr(0, 5);
  if (start.size() < 4 || start[0] != ' ' ||
      (start[3] != 'T' && start[3] != 'K' && start.back() != 'T'))
    return std::nullopt;
  TextCursor ahead(in.rest().substr(1));
  const auto* zone = std::ranges::find(hours_ahead, ahead.take_while(is_name_character),
                                       &std::pair<std::string_view, int>::first);
  const bool stands_alone =
      ahead.at_end() || is_blank(ahead.peek()) || ahead.peek() == ']' || ahead.peek() == ',';
  if (zone == hours_ahead.end() || !stands_alone) return std::nullopt;
  in = ahead;
  return zone->second * one_hour;
}

std::optional<Time> take_zone(TextCursor& in) {
  TextCursor ahead = in;
  const bool spaced = ahead.skip(' ');
  const bool named = (!spaced && ahead.skip('Z')) || ahead.skip("UTC") || ahead.skip("GMT");
  const int sign = ahead.skip('+') ? 1 : ahead.skip('-') ? -1 : 0;
  int hours = 0;
  int minutes = 0;
  if (sign != 0) {
    if (!set(hours, ahead.number(named ? 1 : 2, 2)) || hours > 14) return std::nullopt;
    const bool colon = ahead.skip(':');
    // After a space, "-12" is more likely a part of the message.
    if (!set(minutes, ahead.number(2, 2)) && (colon || (spaced && !named))) return std::nullopt;
  }
  if ((sign == 0 && !named) || minutes % 15 != 0 || is_name_character(ahead.peek())) {
    return std::nullopt;
  }
  in = ahead;
  return sign * (hours * one_hour + minutes * one_minute);
}

std::optional<Time> start_of_day(int year, int month, int day) {
  const chrono::year_month_day date{chrono::year(year), chrono::month(month), chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return chrono::sys_days(date).time_since_epoch().count() * one_day;
}

}  // namespace

// Inlined whole, so that the cursors and numbers stay in registers.
[[gnu::flatten]] std::optional<WrittenTime> take_time(TextCursor& in) {
  TextCursor ahead = in;
  WrittenTime time;
  if (!take_date(ahead, time) || time.month < 1 || time.month > 12 || time.day < 1 ||
      time.day > 31) {
    return std::nullopt;
  }
  if (!ahead.skip('T') && !ahead.skip_blanks() && !ahead.skip(':') && !ahead.skip('-') &&
      !ahead.skip('_')) {
    return std::nullopt;
  }
  if (!take_time_of_day(ahead, time)) return std::nullopt;
  time.ahead_of_utc = take_zone(ahead);
  // Go writes both.
  if (const std::optional<Time> named = take_zone_letters(ahead); !time.ahead_of_utc)
    time.ahead_of_utc = named;
  // ctime puts the year last.
  if (TextCursor last = ahead; time.year == 0 && last.skip(' ')) {
    const int year = last.number(4, 4).value_or(0);
    if (year >= 1970 && year < 2200 &&
        (last.at_end() || last.peek() == ']' || last.peek() == ' ')) {
      time.year = year;
      ahead = last;
    }
  }
  in = ahead;
  return time;
}

std::optional<Time> time_of_epoch_number(const Value& number) {
  const double size = number.number();
  if (size < 1e8 || size >= 9e18) return std::nullopt;
  if (size >= 1e17) return (number.kind == Value::Kind::real ? Time(size) : number.integer) / 1000;
  const Time scale = size < 1e11 ? one_second : size < 1e14 ? 1000 : 1;
  return number.kind == Value::Kind::real ? std::llround(size * scale) : number.integer * scale;
}

std::string portable_zone_name(const std::string& zone) try {
  if (zone != "local") return zone;
  // The standard library looks only at the system's setting.
  const char* const variable = std::getenv("TZ");  // NOLINT(concurrency-mt-unsafe)
  TextCursor name(variable != nullptr ? variable : "/");
  name.skip(':');
  return std::string(name.peek() == '/' ? chrono::current_zone()->name() : name.rest());
} catch (const std::runtime_error&) {
  fail(ErrorKind::usage, "this machine's time zone is not known; name one, such as Europe/Paris");
}

Calendar::Calendar(const std::string& zone, int year) : year_(year) {
  if (zone.empty()) return;
  TextCursor in(zone);
  if (const std::optional<Time> offset = take_zone(in); offset && in.at_end()) {
    ahead_of_utc_ = *offset;
    return;
  }
  try {
    zone_ = chrono::locate_zone(zone);
  } catch (const std::runtime_error&) {
    fail(ErrorKind::usage, "unknown --timezone {}; examples are Europe/Paris, +05:30 and local",
         zone);
  }
}

void Calendar::set_file_time(Time modified) {
  // A clock that is somewhat ahead, or in another zone, must not put a line a year back.
  file_time_ = modified + 2 * one_day;
  const chrono::sys_days day{chrono::days(round_down(file_time_, one_day) / one_day)};
  file_year_ = static_cast<int>(chrono::year_month_day(day).year());
}

std::optional<Time> Calendar::resolve(const WrittenTime& written) {
  std::optional<Time> day;
  if (const int year = written.year != 0 ? written.year : year_; year != 0) {
    day = start_of_day(year, written.month, written.day);
  } else {
    // 29 February may lie several years back.
    for (int back = 0; back <= 8 && (!day || *day + written.of_day > file_time_); ++back) {
      day = start_of_day(file_year_ - back, written.month, written.day);
    }
  }
  if (!day) return std::nullopt;
  const Time local = *day + written.of_day;
  return written.ahead_of_utc ? local - *written.ahead_of_utc : to_utc(local);
}

Time Calendar::to_utc(Time local) {
  if (zone_ == nullptr) return local - ahead_of_utc_;
  if (const Time quarter = round_down(local, 15 * one_minute); quarter != looked_up_) {
    // An hour that occurs twice is taken as its first.
    const chrono::local_seconds when{chrono::seconds(quarter / one_second)};
    ahead_of_utc_ = zone_->get_info(when).first.offset.count() * one_second;
    looked_up_ = quarter;
  }
  return local - ahead_of_utc_;
}

std::optional<Time> Calendar::time_in(const Value& value) {
  if (value.is_number()) return time_of_epoch_number(value);
  TextCursor in(trimmed(value.text));
  if (const std::optional<WrittenTime> written = take_time(in)) {
    return in.at_end() ? resolve(*written) : std::nullopt;
  }
  const Value number = Value::typed(value.text);
  return number.is_number() ? time_of_epoch_number(number) : std::nullopt;
}

Time Calendar::time_typed_for(std::string_view origin, std::string_view text) {
  for (const std::string& whole : {std::string(text), std::string(text) + " 00:00"}) {
    TextCursor in(whole);
    if (const auto written = take_time(in); written && written->year == 0 && year_ == 0) break;
    if (const std::optional<Time> time = time_in(Value::of_text(whole))) return *time;
  }
  fail(ErrorKind::usage,
       "{}: '{}' is not a time; examples are 2025-03-01, '2025-03-01 14:30', "
       "2025-03-01T14:30:05+01:00 and 1740839405",
       origin, text);
}

Time duration_typed_for(std::string_view origin, std::string_view text) {
  TextCursor in(text);
  const Value count = Value::typed(in.take_while([](char c) { return is_digit(c) || c == '.'; }));
  in.skip_blanks();
  for (const auto& [name, unit] : units) {
    const double size = count.number() * unit;
    const bool named = in.rest() == name || (name == "m" && in.rest() == "min");
    if (named && size >= 1 && size < 1e17) return std::llround(size);
  }
  fail(ErrorKind::usage, "{}: '{}' is not a duration; examples are 500ms, 1s, 5m, 2h and 1d",
       origin, text);
}

std::string duration_text(Time duration) {
  const auto [name, unit] =
      *std::ranges::find_if(units, [&](const auto& each) { return duration % each.second == 0; });
  return std::to_string(duration / unit).append(name);
}

}  // namespace finetooth
