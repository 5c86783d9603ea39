// Measures what a device really does: bandwidth, transfers, arithmetic and launch latency.
#pragma once

#include <functional>

#include "engine/devices/device_info.h"
#include "engine/devices/measure/figure.h"
#include "engine/job/progress.h"

namespace clscope {

class Context;
class ProgramCache;

struct MeasureOptions {
  std::uint64_t largest_buffer = std::uint64_t{2} << 30U;  // the device's own limits may lower it
  double sample_seconds = 0.015;
  // Called before each measurement, with its name and the share of them that is done.
  std::function<void(const Measurements& so_far, const std::string& next, double fraction)> on_step;
};

// Remembers the result, unless `largest_buffer` was lowered. Throws Error and Cancelled.
Measurements measure_device(ProgramCache& cache, const Context& context, const DeviceInfo& device,
                            const Progress& progress = {}, const MeasureOptions& options = {});

// The last complete result for this device and driver version; empty if there is none.
Measurements remembered_measurements(const DeviceInfo& device);

}  // namespace clscope
