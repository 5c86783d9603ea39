// A user's program of any form, built for the child's device, with the outline of its kernels.
#pragma once

#include "engine/launch/program_code.h"
#include "engine/launch/program_outline.h"

namespace clscope {

struct UserProgram {
  std::shared_ptr<const Program> program;
  ProgramOutline outline;

  // By its name in the outline. Throws Error.
  Kernel kernel(const std::string& name) const;
};

// Without `in_full` the outline has no aliases, pixel kinds or macros, which take a second build.
// Throws BuildError.
UserProgram build_user_program(const Context& context, ProgramCache& cache, const ProgramCode& code,
                               bool in_full);

}  // namespace clscope
