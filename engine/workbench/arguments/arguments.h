// Turns the texts of a launch into the values that the kernel gets, within the device's limits.
#pragma once

#include <vector>

#include "engine/launch/argument.h"
#include "engine/workbench/arguments/array_text.h"

namespace clscope {

// Throws an error that names the argument: LaunchError where its text is missing or does not parse.
std::vector<Argument> make_arguments(const Launch& launch, const KernelOutline& kernel,
                                     const DeviceLimits& limits, ArraySources& sources);

// The kernel's own local variables and its local arguments together.
std::uint64_t local_bytes_needed(const KernelOutline& kernel, const std::vector<Argument>& arguments,
                                 const Extent& group);

}  // namespace clscope
