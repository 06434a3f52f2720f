// The ways in which logs write times.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "logs/text_cursor.hpp"
#include "logs/value.hpp"

namespace finetooth {

/// A time as written, which may lack a year or a zone.
struct WrittenTime {
  /// 0 if it has none.
  int year = 0;
  int month = 1;
  int day = 1;
  Time of_day = 0;
  std::optional<Time> ahead_of_utc;
};

/// Takes a date and a time of day off the front: ISO 8601 and its looser kin, or with the month by
/// name as in syslog, ctime and access logs.
std::optional<WrittenTime> take_time(TextCursor& in);

/// Seconds, or thousandths, millionths or billionths of them: whichever gives a likely date.
std::optional<Time> time_of_epoch_number(const Value& number);

/// Turns `local` into the name of the zone that this process is in, by TZ or else by the system.
std::string portable_zone_name(const std::string& zone);

/// Supplies what a written time lacks.
class Calendar {
 public:
  /// `zone` is empty for UTC, an offset or a name such as Europe/Paris. `year` may be 0.
  /// Throws a usage error for an unknown zone.
  Calendar(const std::string& zone, int year);

  /// With no year given, times are taken to be in the twelve months up to this one.
  void set_file_time(Time modified);

  std::optional<Time> resolve(const WrittenTime& written);

  /// Of a value that is a time and nothing more, written out or as a number.
  std::optional<Time> time_in(const Value& value);

  /// Also takes a date alone. Throws a usage error that names `origin`.
  Time time_typed_for(std::string_view origin, std::string_view text);

 private:
  Time to_utc(Time local);

  int year_;
  Time file_time_ = 0;
  int file_year_ = 1970;
  const std::chrono::time_zone* zone_ = nullptr;
  Time ahead_of_utc_ = 0;
  /// The local quarter of an hour that ahead_of_utc_ was looked up for.
  std::optional<Time> looked_up_;
};

/// Such as 500ms, 1s, 5m, 2h or 1d. Throws a usage error that names `origin`.
Time duration_typed_for(std::string_view origin, std::string_view text);

/// In the largest of those units that divides it.
std::string duration_text(Time duration);

}  // namespace finetooth
