#include "engine/launch/program_outline.h"

#include <algorithm>

#include "engine/launch/launch_error.h"

namespace clscope {

const KernelOutline& ProgramOutline::kernel(const std::string& name) const {
  if (kernels.empty()) throw Error("the program has no kernel: no function is declared `kernel void`");
  if (name.empty() && kernels.size() == 1) return kernels.front();
  if (name.starts_with(kDriverPrefix) && std::ranges::count(kernels, name, &KernelOutline::name) == 0)
    return kernel(name.substr(kDriverPrefix.size()));
  std::string names;
  for (const KernelOutline& candidate : kernels) {
    if (candidate.name == name) return candidate;
    names += (names.empty() ? "" : ", ") + candidate.name;
  }
  if (name.empty()) throw LaunchError("the program has several kernels; choose one with --kernel: " + names);
  throw Error("the program has no kernel called " + name + "; it has " + names);
}

}  // namespace clscope
