// Numbers of 19 to 38 digits. They travel as texts, and each distinct one is converted once at the end.
#pragma once

#include "engine/table/encode.h"

namespace clscope {

// `texts` holds numbers as to_text() spells them. The result is exact if they all fit 38 digits at one scale,
// and of floats otherwise.
ColumnSource long_numbers(const ColumnSource& texts);

}  // namespace clscope
