// Check, as a tuning needs it for its winner: bounded in time, and remembered once it has passed.
#pragma once

#include "engine/workbench/workbench.h"

namespace clscope {

struct CheckVerdict {
  enum class Kind : std::uint8_t { Passed, Fault, Impossible };
  Kind kind = Kind::Passed;
  std::string text;  // what was left out, the first fault, or why Oclgrind could not tell
};

CheckVerdict check_winner(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                          const DeviceInfo& simulator);

}  // namespace clscope
