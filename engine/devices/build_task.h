// Builds a program in a child process and leaves it in the cache. A driver that compiles in this process may
// hold up every launch meanwhile, as PoCL does, and cannot be stopped.
#pragma once

#include <string>

#include "engine/cache/program_cache.h"
#include "engine/opencl/handles.h"
#include "engine/system/process/parent_link.h"

namespace clscope {

// A launch of one work-group on zeros. Some drivers compile a kernel for its work-group size only then.
struct FirstLaunch {
  std::string kernel;
  std::string arguments;  // b for a buffer, l for local memory, a digit for a value of that many words
  std::uint32_t group_size = 1;
};

Kernel primed_kernel(const Context& context, const Program& program, const FirstLaunch& launch);

// Throws Error, or Cancelled once the child is stopped.
void build_in_child(ProgramCache& cache, const Context& context, const ProgramSource& source,
                    const FirstLaunch& launch, const Progress& progress);

ChildTask build_task();

}  // namespace clscope
