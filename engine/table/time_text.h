// Reads dates and timestamps as people write them: 2024-01-31T09:30Z, 31.01.2024, Jan 31, 2024 9:30 PM.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/table/cell_traits.h"
#include "engine/table/date_order.h"
#include "engine/table/value.h"

namespace clscope {

// As in POSIX, 69 is 1969 and 68 is 2068.
constexpr int kDefaultFirstYear = 1969;

// Whether an instant lies within the years 1 to 9999, as every date and timestamp of a table must.
constexpr bool is_in_calendar(Int128 microseconds) {
  constexpr Int128 kFirstDay = -719'162;
  constexpr Int128 kLastDay = 2'932'896;
  return microseconds >= kFirstDay * kMicrosecondsPerDay &&
         microseconds < (kLastDay + 1) * kMicrosecondsPerDay;
}

struct TimeRules {
  DateOrder order = DateOrder::MonthFirst;
  int first_year = kDefaultFirstYear;
  bool reads_numbers = false;  // 20240131, and a spreadsheet's day number 45322.5, are dates
};

struct ParsedTime {
  Traits traits = trait::kMisfit;
  std::int64_t microseconds = 0;  // since 1970, in UTC if the text has an offset
  int nanoseconds = 0;            // further ones
};

ParsedTime parse_time(std::string_view text, const TimeRules& rules);

}  // namespace clscope
