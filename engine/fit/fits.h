// Will my kernel run there? Holds a launch or a capture against devices, which need not be on this machine.
// Nothing is built or run: each source is preprocessed with each device's macros, in a child process.
#pragma once

#include <filesystem>
#include <span>

#include "engine/devices/device_info.h"
#include "engine/devices/fit.h"
#include "engine/job/progress.h"

namespace clscope {

struct Launch;

// One for each device. These throw Error or Cancelled.
std::vector<Fit> fits_of(const Launch& launch, std::span<const DeviceInfo> devices,
                         const Progress& progress = {});
// A launch file, a capture, or a program, whose kernels then get their default arguments.
std::vector<Fit> fits_of(const std::filesystem::path& file, std::span<const DeviceInfo> devices,
                         const Progress& progress = {});

}  // namespace clscope
