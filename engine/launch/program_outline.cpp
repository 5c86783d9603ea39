#include "engine/launch/program_outline.h"

#include "engine/launch/launch.h"

namespace clscope {

const KernelOutline& ProgramOutline::kernel(const std::string& name) const {
  if (kernels.empty()) throw Error("the program has no kernel: no function is declared `kernel void`");
  if (name.empty() && kernels.size() == 1) return kernels.front();
  std::string names;
  for (const KernelOutline& candidate : kernels) {
    if (candidate.name == name) return candidate;
    names += (names.empty() ? "" : ", ") + candidate.name;
  }
  if (name.empty()) throw LaunchError("the program has several kernels; choose one with --kernel: " + names);
  throw Error("the program has no kernel called " + name + "; it has " + names);
}

}  // namespace clscope
