// Numbers of 19 to 38 digits. They travel as texts, and each distinct one is converted once at the end.
#pragma once

#include "engine/table/encode.h"

namespace clscope {

// `texts` holds numbers as to_text() spells them. The result is exact if they all fit 38 digits at one scale,
// and of floats otherwise.
ColumnSource long_numbers(const ColumnSource& texts);

// The rows of the text column `texts`, with `values[code]` in place of each text.
ColumnSource with_values(const ColumnSource& texts, Type type, const std::vector<Value>& values);

}  // namespace clscope
