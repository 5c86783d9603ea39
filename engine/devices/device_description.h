// Makes a DeviceInfo from the properties that a driver or a report gave.
#pragma once

#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

// Fills in all that follows from the properties: name, type, sizes, extensions and the estimate.
DeviceInfo describe_device(std::vector<Property> properties);

}  // namespace clscope
