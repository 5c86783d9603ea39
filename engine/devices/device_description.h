// Makes a DeviceInfo from the properties that a driver or a report gave.
#pragma once

#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

// Fills in all that follows from the properties: name, type, sizes, extensions and the estimate.
DeviceInfo describe_device(std::vector<Property> properties);

// The two of which DeviceInfo::compute_version is one.
std::optional<ComputeVersion> opencl_version(const DeviceInfo& device);
std::optional<ComputeVersion> cuda_capability(const DeviceInfo& device);

}  // namespace clscope
