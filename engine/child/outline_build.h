// Describes a built program's kernels, with their typedefs resolved, and its device's limits.
#pragma once

#include "engine/launch/program_outline.h"

namespace clscope {

// `program` must be the first that `cache` has given, so that the counts are its own.
ProgramOutline outline_build(const Context& context, ProgramCache& cache, const ProgramSource& source,
                             const Program& program);

}  // namespace clscope
