// One round of probing every driver, and the list of devices that its answers make so far.
#pragma once

#include <vector>

#include "engine/devices/drivers/driver_list.h"
#include "engine/devices/drivers/probe.h"

namespace clscope {

struct Scan {
  struct Entry {
    Driver driver;
    ProbeResult result;
    bool pending = true;
    bool skipped = false;  // its breakdown was remembered
  };
  std::vector<Entry> entries;
  std::vector<Problem> problems;  // of the registration
};

// Ranked, and with a platform that appears twice listed once.
DeviceList device_list_of(const Scan& scan);

}  // namespace clscope
