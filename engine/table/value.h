// One cell of a table or a result, and its type.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace clscope {

using Int128 = __int128;
using UInt128 = unsigned __int128;

enum class Type : std::uint8_t { Integer, Decimal, Float, Boolean, Date, Timestamp, Text };

// "integer", "decimal", "float", "boolean", "date", "timestamp" or "text".
std::string_view type_name(Type type);

// An exact number: digits / 10^scale. An integer has a scale of 0.
struct Decimal {
  Int128 digits = 0;
  int scale = 0;
  bool operator==(const Decimal&) const = default;
};

struct Date {
  std::int64_t days = 0;  // since 1970-01-01
  bool operator==(const Date&) const = default;
};

constexpr int kNanosecondScale = 3;

struct Timestamp {
  std::int64_t microseconds = 0;  // since 1970-01-01 00:00:00 UTC
  int nanoseconds = 0;            // further ones, from 0 to 999
  int scale = 0;                  // kNanosecondScale where its column or expression counts nanoseconds
  Int128 in_nanoseconds() const { return Int128{microseconds} * 1000 + nanoseconds; }
  bool operator==(const Timestamp&) const = default;
};

using Null = std::monostate;
using Value = std::variant<Null, Decimal, double, bool, Date, Timestamp, std::string>;

constexpr int kMaxScale = 38;
constexpr std::int64_t kMicrosecondsPerDay = 86'400'000'000;

inline bool is_null(const Value& value) { return std::holds_alternative<Null>(value); }

// 10^exponent, for an exponent from 0 to kMaxScale.
Int128 power_of_ten(int exponent);

// All digits of a number, ISO 8601 for dates and timestamps, "NaN", "Infinity", "true", "NULL".
std::string to_text(const Value& value);

// The same at the end of `text`, which saves an allocation.
void append_text(std::string& text, const Value& value);

// A number as a double; days for a date, microseconds for a timestamp; NaN for NULL and text.
double to_double(const Value& value);

// SQL's order for two values of comparable types: NaN above every number, NULL above everything.
std::weak_ordering compare(const Value& left, const Value& right);

}  // namespace clscope
