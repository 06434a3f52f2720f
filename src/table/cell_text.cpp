#include "table/cell_text.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <simdutf.h>

#include <chrono>
#include <cmath>

#include "base/printable.hpp"

namespace finetooth {
namespace {

constexpr std::int64_t seconds_per_day = 86400;

std::int64_t floor_divide(std::int64_t number, std::int64_t divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}

class TextAppender {
 public:
  explicit TextAppender(std::string& out) : out_(out) {}

  void operator()(std::monostate) {}
  void operator()(bool value) { out_ += value ? "true" : "false"; }
  void operator()(std::int64_t value) { fmt::format_to(end(), FMT_COMPILE("{}"), value); }
  void operator()(const WideInteger& value) { out_ += value.digits; }

  void operator()(double value) {
    if (std::isnan(value)) {
      out_ += "NaN";
    } else if (std::isinf(value)) {
      out_ += value < 0 ? "-Infinity" : "Infinity";
    } else {
      const std::size_t start = out_.size();
      fmt::format_to(end(), FMT_COMPILE("{}"), value);
      // Readers that guess types must not take a whole float for an integer.
      if (out_.find_first_of(".e", start) == std::string::npos) out_ += ".0";
    }
  }

  void operator()(const std::string& text) {
    if (simdutf::validate_utf8(text.data(), text.size())) {
      out_ += text;
    } else {
      out_ += to_valid_utf8(text);
    }
  }

  void operator()(const Decimal& value) {
    std::string_view digits = value.digits;
    if (digits.starts_with('-')) {
      out_ += '-';
      digits.remove_prefix(1);
    }
    const std::size_t length = value.scale + 1;
    if (digits.size() < length) out_.append(length - digits.size(), '0');
    out_ += digits;
    if (value.scale > 0) out_.insert(out_.size() - value.scale, 1, '.');
  }

  void operator()(const Binary& value) {
    for (const unsigned char byte : value.bytes) fmt::format_to(end(), FMT_COMPILE("{:02x}"), byte);
    if (value.cut) out_ += "…";
  }

  void operator()(Date date) {
    // std::chrono ends at year 32767, but the calendar repeats every 400 years.
    constexpr std::int64_t days_per_cycle = 146097;
    const std::int64_t cycles = floor_divide(date.days_since_epoch, days_per_cycle);
    const std::chrono::year_month_day day{
        std::chrono::sys_days{std::chrono::days{date.days_since_epoch - cycles * days_per_cycle}}};
    const std::int64_t year = static_cast<int>(day.year()) + 400 * cycles;
    if (year < 0 || year > 9999) out_ += year < 0 ? '-' : '+';
    fmt::format_to(end(), FMT_COMPILE("{:04}-{:02}-{:02}"), std::abs(year),
                   static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
  }

  void operator()(TimeOfDay time) {
    if (time.seconds < 0) {
      out_ += '-';
      time.seconds = -time.seconds - (time.nanoseconds > 0 ? 1 : 0);
      time.nanoseconds = (1'000'000'000 - time.nanoseconds) % 1'000'000'000;
    }
    fmt::format_to(end(), FMT_COMPILE("{:02}:{:02}:{:02}"), time.seconds / 3600,
                   time.seconds / 60 % 60, time.seconds % 60);
    if (time.nanoseconds > 0) {
      fmt::format_to(end(), FMT_COMPILE(".{:09}"), time.nanoseconds);
      while (out_.ends_with("000")) out_.resize(out_.size() - 3);
    }
    if (time.utc) out_ += 'Z';
  }

  void operator()(const Timestamp& time) {
    const std::int64_t in_day = time.seconds % seconds_per_day;
    (*this)(Date{floor_divide(time.seconds, seconds_per_day)});
    out_ += 'T';
    (*this)(TimeOfDay{in_day < 0 ? in_day + seconds_per_day : in_day, time.nanoseconds, time.utc});
  }

 private:
  std::back_insert_iterator<std::string> end() { return std::back_inserter(out_); }

  std::string& out_;
};

}  // namespace

void append_text(const Cell& cell, std::string& out) { std::visit(TextAppender(out), cell); }

std::string text_of(const Cell& cell) {
  std::string text;
  append_text(cell, text);
  return text;
}

bool is_number(const Cell& cell) {
  return std::holds_alternative<std::int64_t>(cell) || std::holds_alternative<double>(cell) ||
         std::holds_alternative<WideInteger>(cell) || std::holds_alternative<Decimal>(cell);
}

}  // namespace finetooth
