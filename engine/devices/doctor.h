// Why is a GPU missing? Each finding comes with its fix.
#pragma once

#include <filesystem>
#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

// The list's own problems, and what the PCI bus, the device nodes and the environment add; those about a
// missing GPU first, the minor ones last. `root` is the folder that holds sys and dev.
std::vector<Problem> diagnose(const DeviceList& list, const std::filesystem::path& root = "/");

}  // namespace clscope
