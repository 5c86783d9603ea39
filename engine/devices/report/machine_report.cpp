#include "engine/devices/measure/measure_device.h"
#include "engine/devices/report/report.h"

namespace clscope {

DeviceReport report_of(const DeviceList& list) {
  DeviceReport report{.problems = list.problems};
  for (const std::size_t index : list.found_order) {
    report.devices.push_back({list.devices[index], remembered_measurements(list.devices[index]), index + 1});
  }
  return report;
}

}  // namespace clscope
