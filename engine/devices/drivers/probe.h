// Asks one driver for its devices from a child process, and names what goes wrong.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/devices/device_info.h"
#include "engine/devices/drivers/driver_list.h"
#include "engine/job/progress.h"

namespace clscope {

// How the reason ends for which a device of OpenCL 1.1 cannot be used.
inline constexpr std::string_view kNeedsNewerOpenCl = "and clscope needs 1.2";

struct ProbeResult {
  std::vector<DeviceInfo> devices;
  std::vector<Problem> problems;
  std::string breakdown;  // how the driver crashed or hung before any device worked, if it did
};

// `listed` gets the devices as soon as they are known, before a context is tried on each. Throws Cancelled.
ProbeResult probe_driver(const Driver& driver, double time_limit_seconds, const Progress& progress,
                         const std::function<void(const ProbeResult&)>& listed);

// The problem of a driver that "crashed (...)" or "timed out after ...".
Problem breakdown_problem(const Driver& driver, const std::string& breakdown);

}  // namespace clscope
