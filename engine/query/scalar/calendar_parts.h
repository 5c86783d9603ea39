// The functions of a day number behind extract, date_trunc and intervals of months.
#pragma once

#include <cstdint>
#include <string_view>

namespace clscope::query {

// `days` lies in kDays. `months` is for "add_months" alone.
using CalendarPart = std::int64_t (*)(std::int64_t days, std::int64_t months);

// "year", "month", "dow" and so on; "first_of_month" and the like give a day number. Null if unknown.
CalendarPart calendar_part(std::string_view name);

}  // namespace clscope::query
