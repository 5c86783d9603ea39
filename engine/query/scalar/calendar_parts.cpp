#include "engine/query/scalar/calendar_parts.h"

#include <array>

#include "engine/query/scalar/literals.h"
#include "engine/table/calendar.h"

namespace clscope::query {
namespace {

using Days = std::int64_t;

Days first_of(int year, int month) { return days_of({year, month, 1}).value_or(0); }

// Monday is 0. Day 0 was a Thursday.
Days weekday(Days days) { return days + 3 - floor_divide<Days>(days + 3, 7) * 7; }
Days thursday_of_week(Days days) { return days - weekday(days) + 3; }
Days day_of_year(Days days) { return days - first_of(civil_date(days).year, 1) + 1; }

// The 31st becomes the last day of a shorter month. Past the calendar's ends, a day just outside kDays.
Days add_months(Days days, std::int64_t months) {
  CivilDate date = civil_date(days);
  const std::int64_t total = date.year * std::int64_t{12} + date.month - 1 + months;
  if (total < 12) return static_cast<Days>(kDays.low) - 1;
  if (total >= 120'000) return static_cast<Days>(kDays.high) + 1;
  date.year = static_cast<int>(total / 12);
  date.month = static_cast<int>(total % 12) + 1;
  for (;; --date.day) {
    if (const auto result = days_of(date)) return *result;
  }
}

struct NamedPart {
  std::string_view name;
  CalendarPart part;
};

constexpr std::array<NamedPart, 18> kParts{{
    {"century", [](Days d, Days) -> Days { return (civil_date(d).year + 99) / 100; }},
    {"decade", [](Days d, Days) -> Days { return civil_date(d).year / 10; }},
    {"year", [](Days d, Days) -> Days { return civil_date(d).year; }},
    {"quarter", [](Days d, Days) -> Days { return (civil_date(d).month + 2) / 3; }},
    {"month", [](Days d, Days) -> Days { return civil_date(d).month; }},
    {"day", [](Days d, Days) -> Days { return civil_date(d).day; }},
    {"dow", [](Days d, Days) { return (weekday(d) + 1) % 7; }},
    {"isodow", [](Days d, Days) { return weekday(d) + 1; }},
    {"doy", [](Days d, Days) { return day_of_year(d); }},
    {"week", [](Days d, Days) { return (day_of_year(thursday_of_week(d)) + 6) / 7; }},
    {"isoyear", [](Days d, Days) -> Days { return civil_date(thursday_of_week(d)).year; }},
    {"first_of_century", [](Days d, Days) { return first_of(civil_date(d).year / 100 * 100, 1); }},
    {"first_of_decade", [](Days d, Days) { return first_of(civil_date(d).year / 10 * 10, 1); }},
    {"first_of_year", [](Days d, Days) { return first_of(civil_date(d).year, 1); }},
    {"first_of_quarter",
     [](Days d, Days) { return first_of(civil_date(d).year, (civil_date(d).month - 1) / 3 * 3 + 1); }},
    {"first_of_month", [](Days d, Days) { return d - civil_date(d).day + 1; }},
    {"first_of_week", [](Days d, Days) { return d - weekday(d); }},
    {"add_months", add_months},
}};

}  // namespace

CalendarPart calendar_part(std::string_view name) {
  for (const NamedPart& known : kParts) {
    if (known.name == name) return known.part;
  }
  return nullptr;
}

}  // namespace clscope::query
