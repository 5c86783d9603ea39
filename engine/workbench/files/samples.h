// The built-in kernels, which run as they are.
#pragma once

#include "engine/launch/launch.h"

namespace clscope {

struct KernelSample {
  std::string title;
  Launch launch;
};
std::vector<KernelSample> samples();

}  // namespace clscope
