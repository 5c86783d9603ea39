// Values and their bounds as people read them.
#pragma once

#include <QString>

#include "engine/table/value.h"

namespace clscope {

// Every digit, on one line; a long text is cut short.
QString cell_text(const Value& value);

// Digits in groups of three, and a float to ten significant digits.
QString readable_text(const Value& value);

// "700 to 790", "at least 3", "no bound", or the one value. Floats are rounded outward, so it stays true.
QString interval_text(const Value& low, const Value& high);

bool is_number(Type type);
bool is_time(Type type);

}  // namespace clscope
