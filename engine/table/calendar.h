// Days since 1970-01-01 to and from dates of the Gregorian calendar, for years within +-32,767.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace clscope {

struct CivilDate {
  int year = 1970;
  int month = 1;
  int day = 1;
};

// Rounds toward minus infinity; `divisor` is positive.
template <class T>
constexpr T floor_divide(T dividend, T divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

inline CivilDate civil_date(std::int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{days}}};
  return {int{date.year()}, static_cast<int>(unsigned{date.month()}), static_cast<int>(unsigned{date.day()})};
}

// Nothing for a date that does not exist, such as 30 February.
inline std::optional<std::int64_t> days_of(CivilDate civil) {
  if (civil.year < -32767 || civil.year > 32767 || civil.month < 1 || civil.month > 12 || civil.day < 1 ||
      civil.day > 31) {
    return std::nullopt;
  }
  const std::chrono::year_month_day date = std::chrono::year{civil.year} / civil.month / civil.day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days{date}.time_since_epoch().count();
}

}  // namespace clscope
