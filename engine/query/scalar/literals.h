// Reads the text of SQL's literals, and of casts from text.
#pragma once

#include <optional>
#include <string_view>

#include "engine/query/scalar/ranges.h"
#include "engine/table/value.h"

namespace clscope::query {

// Dates lie in the years 1 to 9999.
constexpr Range kDays{-719'162, 2'932'896};
constexpr Range kMicroseconds{kDays.low * kMicrosecondsPerDay, (kDays.high + 1) * kMicrosecondsPerDay - 1};

// A Decimal if it has no exponent and fits one, otherwise the nearest double.
std::optional<Value> parse_number(std::string_view text);

// The ordinals next to a number: `low` is the least at or above it and `high` the greatest at or below
// it, so the range is empty unless the number is an ordinal itself.
Range ordinals_at(const Decimal& number, int scale);
Range ordinals_at(std::string_view number, int scale);

std::optional<bool> parse_boolean(std::string_view text);

// YYYY-MM-DD, with an optional time and offset from UTC.
std::optional<Timestamp> parse_timestamp(std::string_view text);

struct Interval {
  Int128 months = 0;
  Int128 microseconds = 0;
};

// "90 day", "1 year 2 months", "1.5 hours", "01:30:00".
std::optional<Interval> parse_interval(std::string_view text);

// A unit of time in lower case and the singular: "Days" gives "day", "mins" gives "minute".
std::string unit_name(std::string_view written);

// Nothing for a unit without a fixed length, such as the month.
std::optional<std::int64_t> unit_microseconds(std::string_view unit);

}  // namespace clscope::query
