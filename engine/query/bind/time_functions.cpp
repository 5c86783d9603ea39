#include "engine/query/bind/time_functions.h"

#include <fmt/format.h>

#include "engine/query/bind/conversions.h"
#include "engine/query/scalar/calendar_parts.h"
#include "engine/query/scalar/literals.h"

namespace clscope::query {
namespace {

// Days, microseconds or nanoseconds.
Expr ordinal_as(ExpressionPool& pool, Expr time, Type type, int scale = 0) {
  if (!time->is_time() && !time->is_constant()) {
    pool.refuse(
        fmt::format("this function needs a date or a timestamp, but was given {}", type_name(time->type)));
  }
  return as_integer(pool, convert(pool, time, type, scale));
}

Expr calendar(ExpressionPool& pool, const std::string& part, const std::string& written, Expr time) {
  if (calendar_part(part) == nullptr) {
    pool.unsupported(fmt::format(
        "'{}' is not supported here; use year, quarter, month, week, day, hour, minute or second", written));
  }
  return pool.make({.op = Op::Calendar, .operands = {ordinal_as(pool, time, Type::Date)}, .text = part});
}

// Whole units since 1970.
Expr units_of(ExpressionPool& pool, Expr time, std::int64_t length) {
  return floor_divided(pool, ordinal_as(pool, time, Type::Timestamp), length);
}

Expr difference(ExpressionPool& pool, Expr later, Expr earlier) {
  return pool.make_alike(Op::Subtract, {later, earlier});
}

}  // namespace

Expr date_part(ExpressionPool& pool, const std::string& part, Expr time) {
  std::string unit = unit_name(part);
  if (unit == "dayofweek" || unit == "weekday") unit = "dow";
  if (unit == "dayofyear") unit = "doy";
  if (unit == "epoch") {
    const int scale = time->type == Type::Timestamp ? time->scale : 0;
    return reinterpret(pool, ordinal_as(pool, time, Type::Timestamp, scale), Type::Decimal, 6 + scale);
  }
  const auto length = unit_microseconds(unit);
  if (!length || *length >= kMicrosecondsPerDay) return calendar(pool, unit, part, time);
  // Seconds and their fractions count from the minute.
  const std::int64_t minute = 60'000'000;
  std::int64_t period = unit == "minute" ? 60 : minute / *length;
  if (unit == "hour") period = 24;
  // Counting from the calendar's first day keeps the remainder from being negative.
  Expr count = difference(pool, units_of(pool, time, *length), pool.integer(kMicroseconds.low / *length));
  return pool.make_alike(Op::Modulo, {count, pool.integer(period)});
}

Expr date_trunc(ExpressionPool& pool, const std::string& part, Expr time) {
  const std::string unit = unit_name(part);
  const auto length = unit_microseconds(unit);
  Expr start = length && unit != "week"
                   ? multiplied(pool, units_of(pool, time, *length), *length)
                   : multiplied(pool, calendar(pool, "first_of_" + unit, part, time), kMicrosecondsPerDay);
  return as_time(pool, start, Type::Timestamp);
}

Expr date_diff(ExpressionPool& pool, const std::string& part, Expr from, Expr to) {
  const std::string unit = unit_name(part);
  if (unit == "nanosecond" || unit == "ns") {
    return difference(pool, ordinal_as(pool, to, Type::Timestamp, kNanosecondScale),
                      ordinal_as(pool, from, Type::Timestamp, kNanosecondScale));
  }
  const bool by_calendar = unit == "year" || unit == "quarter" || unit == "month";
  if (!by_calendar && (unit == "week" || !unit_microseconds(unit))) {
    pool.unsupported(fmt::format(
        "date_diff in '{}' is not supported; use year, quarter, month, day, hour, minute or second", part));
  }
  const auto count = [&](Expr time) {
    if (const auto length = unit_microseconds(unit)) return units_of(pool, time, *length);
    if (unit == "year") return calendar(pool, unit, part, time);
    Expr years = multiplied(pool, calendar(pool, "year", part, time), unit == "month" ? 12 : 4);
    return pool.make_alike(Op::Add, {years, calendar(pool, unit, part, time)});
  };
  return difference(pool, count(to), count(from));
}

}  // namespace clscope::query
