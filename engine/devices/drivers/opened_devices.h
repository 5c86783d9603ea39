// Where the devices that this process opened are found, for a child process that is to open them too.
#pragma once

#include "engine/devices/device_info.h"
#include "engine/opencl/handles.h"

namespace clscope {

cl::Device note_opened(cl::Device device, const DeviceAddress& address);

// Throws Error for a device that was opened by other means.
DeviceAddress address_of(const cl::Device& device);

}  // namespace clscope
