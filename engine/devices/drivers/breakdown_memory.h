// Remembers the drivers that crashed or hung, so that later runs need not wait for them again.
#pragma once

#include <optional>
#include <string>

#include "engine/devices/drivers/driver_list.h"

namespace clscope {

// A driver is known by its library's path and date, and by the variables that steer drivers.
std::optional<std::string> remembered_breakdown(const Driver& driver);
void remember_breakdown(const Driver& driver, const std::string& breakdown);
void forget_breakdown(const Driver& driver);

// For a probe that had no answer when its process went on without it. Twice in a row counts as a hang.
void remember_unanswered(const Driver& driver);

}  // namespace clscope
