// The doctor's look at the PCI bus: the GPUs that the operating system sees and OpenCL does not.
#pragma once

#include <vector>

#include "engine/devices/device_info.h"
#include "engine/devices/drivers/graphics_cards.h"

namespace clscope {

// `problems` begins with the list's own. Where one of them accounts for a missing GPU, that one says so and
// is no longer minor. Any other missing GPU gets a problem of its own. Both kinds move to the front.
void explain_missing_gpus(const DeviceList& list, const std::vector<GraphicsCard>& cards,
                          const std::vector<DeviceNode>& nodes, std::vector<Problem>& problems);

}  // namespace clscope
