// Gives a launch's arguments and buffers the names that the kernel's source has for them.
#pragma once

#include "engine/launch/launch.h"

namespace clscope {

// Arguments by position, or in a driver's spelling, come under their parameters' names, unless those are
// given too; raw bytes become numbers; and a buffer called "#3" is called after an argument that uses it.
// A step whose kernel is not in its outline stays as it is.
Launch with_names(Launch launch, const std::vector<ProgramOutline>& outlines);

}  // namespace clscope
