// A sheet stores a date or a time as a number of days; only the cell's format says what it is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clscope {

enum class NumberStyle : std::uint8_t { Number, Date, Time };

// `code`, such as "yyyy-mm-dd", is empty for a format that is built in.
NumberStyle style_of_format(int id, std::string_view code);

// As the readers of text take it: the shortest digits, an ISO date, or hours, minutes and seconds.
std::string number_as_text(std::string_view stored, NumberStyle style, bool counts_from_1904);

}  // namespace clscope
