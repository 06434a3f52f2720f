// Arithmetic and comparisons.
#include <algorithm>
#include <cmath>
#include <compare>

#include "expression/operation.hpp"

namespace finetooth::expression {
namespace {

std::optional<double> exact_real(const Value& number) {
  constexpr std::int64_t most = std::int64_t{1} << 53;
  if (number.kind == Kind::real) return number.real();
  if (!number.is_whole() || number.integer() > most || number.integer() < -most) return {};
  return static_cast<double>(number.integer());
}

/// Unordered stands for declined.
std::partial_ordering compare(const Value& a, const Value& b) {
  if (a.is_whole() && b.is_whole()) return a.integer() <=> b.integer();
  if (a.is_text() && b.is_text()) return a.text() <=> b.text();
  if (a.is_sequence() && a.kind == b.kind) {
    return std::lexicographical_compare_three_way(a.items().begin(), a.items().end(),
                                                  b.items().begin(), b.items().end(), compare);
  }
  const auto x = exact_real(a);
  const auto y = exact_real(b);
  return x && y ? *x <=> *y : std::partial_ordering::unordered;
}

template <class Choose>
Value by_order(const Call& call, const Choose& choose) {
  const std::partial_ordering order = compare(call[0], call[1]);
  return order == std::partial_ordering::unordered ? Value() : choose(order);
}

template <class Overflows, class Real>
Value arithmetic(const Call& call, const Overflows& overflows, const Real& real) {
  if (call[0].is_whole() && call[1].is_whole()) {
    std::int64_t result = 0;
    return overflows(call[0].integer(), call[1].integer(), &result) ? Value()
                                                                    : Value::of_integer(result);
  }
  const auto x = exact_real(call[0]);
  const auto y = exact_real(call[1]);
  return x && y ? Value::of_real(real(*x, *y)) : Value();
}

Value add(const Call& call) {
  if (call[0].is_text() || call[0].is_sequence()) return concatenate(call[0], call[1], call.arena);
  return arithmetic(
      call, [](auto a, auto b, auto* out) { return __builtin_add_overflow(a, b, out); },
      std::plus());
}

Value subtract(const Call& call) {
  return arithmetic(
      call, [](auto a, auto b, auto* out) { return __builtin_sub_overflow(a, b, out); },
      std::minus());
}

Value multiply(const Call& call) {
  return arithmetic(
      call, [](auto a, auto b, auto* out) { return __builtin_mul_overflow(a, b, out); },
      std::multiplies());
}

Value divide(const Call& call) {
  const auto x = exact_real(call[0]);
  const auto y = exact_real(call[1]);
  return x && y && *y != 0 ? Value::of_real(*x / *y) : Value();
}

template <bool WantsQuotient>
Value divide_down(const Call& call) {
  if (!call[0].is_whole() || !call[1].is_whole()) return {};
  const std::int64_t a = call[0].integer();
  const std::int64_t b = call[1].integer();
  if (b == 0 || a == INT64_MIN) return {};
  const bool rounded_up = a % b != 0 && (a < 0) != (b < 0);
  return Value::of_integer(WantsQuotient ? a / b - (rounded_up ? 1 : 0)
                                         : a % b + (rounded_up ? b : 0));
}

Value negate(const Call& call) {
  if (call[0].kind == Kind::real) return Value::of_real(-call[0].real());
  if (!call[0].is_whole() || call[0].integer() == INT64_MIN) return {};
  return Value::of_integer(-call[0].integer());
}

Value equal(const Call& call) {
  const std::optional<bool> same = are_equal(call[0], call[1]);
  return same ? Value::of_bool(*same) : Value();
}

Value less(const Call& call) {
  return by_order(call, [](auto order) { return Value::of_bool(std::is_lt(order)); });
}

Value at_most(const Call& call) {
  return by_order(call, [](auto order) { return Value::of_bool(std::is_lteq(order)); });
}

// Of two equal values, both keep the first.
Value minimum(const Call& call) {
  return by_order(call, [&](auto order) { return call[std::is_gt(order) ? 1 : 0]; });
}

Value maximum(const Call& call) {
  return by_order(call, [&](auto order) { return call[std::is_lt(order) ? 1 : 0]; });
}

constexpr Operation operations[] = {
    {"add", add},
    {"subtract", subtract},
    {"multiply", multiply},
    {"divide", divide},
    {"floor_divide", divide_down<true>},
    {"modulo", divide_down<false>},
    {"negate", negate},
    {"equal", equal},
    {"less", less},
    {"at_most", at_most},
    {"minimum", minimum},
    {"maximum", maximum},
    {"not", [](const Call& call) { return Value::of_bool(!call[0].is_true()); }},
    {"is_none", [](const Call& call) { return Value::of_bool(call[0].kind == Kind::none); }},
};

}  // namespace

std::span<const Operation> number_operations() { return operations; }

std::optional<bool> are_equal(const Value& a, const Value& b) {
  const auto is_number = [](const Value& v) { return v.is_whole() || v.kind == Kind::real; };
  if (is_number(a) && is_number(b)) {
    const std::partial_ordering order = compare(a, b);
    if (order == std::partial_ordering::unordered) return {};
    return std::is_eq(order);
  }
  if (a.kind != b.kind || a.size != b.size) return false;
  if (!a.is_sequence()) return a.size == 0 || a.text() == b.text();
  for (std::size_t i = 0; i < a.size; ++i) {
    if (const auto same = are_equal(a.items()[i], b.items()[i]); same != true) return same;
  }
  return true;
}

}  // namespace finetooth::expression
