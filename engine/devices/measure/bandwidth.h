// A device's memory bandwidth as one figure, for comparing a query's speed with it.
#pragma once

#include <optional>

#include "engine/devices/device_info.h"
#include "engine/job/progress.h"

namespace clscope {

class Context;
class ProgramCache;

// In bytes a second, from this or an earlier run. It reads a small file and never touches the device.
std::optional<double> remembered_bandwidth(const DeviceInfo& device);

// The remembered figure, or else a new one, which takes a few tenths of a second once its kernel is built.
double quick_bandwidth(ProgramCache& cache, const Context& context, const DeviceInfo& device,
                       const Progress& progress = {});

}  // namespace clscope
