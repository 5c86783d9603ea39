// Describes a built program's kernels, with their typedefs resolved, and its device's limits.
#pragma once

#include <functional>

#include "engine/launch/program_outline.h"

namespace clscope {

// Builds the program with a text added to one of its sources. Throws BuildError.
using BuildUnitWith =
    std::function<std::vector<KernelSignature>(std::size_t unit, const std::string& addition)>;

// The kernels are in the program's order. Without sources or `build_with`, it has only what the driver tells.
ProgramOutline outline_build(const Context& context, const Program& program,
                             const std::vector<ProgramSource>& sources, const BuildUnitWith& build_with);

}  // namespace clscope
