// Which field comes first in a date such as 01/02/03.
#pragma once

#include <cstdint>

namespace clscope {

enum class DateOrder : std::uint8_t { DayFirst, MonthFirst, YearFirst };

}  // namespace clscope
