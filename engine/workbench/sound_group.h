// Finds a work-group size to compare with, where the launch's own has a fault.
#pragma once

#include "engine/workbench/check.h"

namespace clscope {

// The first size that passes Check as the step's own is halved. Nothing if its own passes, or none does.
std::optional<Extent> smaller_sound_group(Workbench& bench, const Recording& recording, std::size_t step,
                                          const DeviceInfo& device, const DeviceInfo& simulator);

}  // namespace clscope
