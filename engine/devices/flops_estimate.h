// A device's single-precision peak, estimated as units x lanes x 2 x clock.
#pragma once

#include <optional>
#include <string>

#include "engine/devices/device_info.h"

namespace clscope {

struct FlopsEstimate {
  std::optional<double> gflops;
  std::string basis;  // the sum, or why there is none
};

FlopsEstimate estimate_flops(const DeviceInfo& device);

}  // namespace clscope
