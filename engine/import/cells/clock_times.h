// Times of day such as 9:05:01. No type holds them, so they are text, spelled so that it sorts as they do.
#pragma once

#include <optional>

#include "engine/table/encode.h"

namespace clscope {

// Whether it can only be a time: 9:05:01 or 17:9:58.1, but not 4:2:2.
bool is_clock_time(std::string_view text);

// For a text column of such times: each on the 24-hour clock with two digits to a field, and NULL for a
// missing one. Nothing for any other column, or where that changes nothing.
std::optional<ColumnSource> padded_clock_times(const ColumnSource& texts, bool is_named_as_time);

}  // namespace clscope
