#include "engine/devices/drivers/scan.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/devices/ranking.h"

namespace clscope {
namespace {

// Two platforms are the same when they agree in all this, device for device.
std::string identity_of(const DeviceInfo& device) {
  std::string identity;
  for (const char* name : {"CL_PLATFORM_NAME", "CL_PLATFORM_VERSION", "CL_DEVICE_NAME", "CL_DRIVER_VERSION",
                           "CL_DEVICE_MAX_COMPUTE_UNITS", "CL_DEVICE_UUID_KHR", "CL_DEVICE_PCI_BUS_INFO_KHR",
                           "CL_DEVICE_PCI_BUS_ID_NV", "CL_DEVICE_TOPOLOGY_AMD"}) {
    identity.append(device.text(name)).push_back('\n');
  }
  return identity;
}

}  // namespace

DeviceList device_list_of(const Scan& scan) {
  std::vector<DeviceInfo> found;
  std::set<std::string> platforms_seen;
  for (const Scan::Entry& entry : scan.entries) {
    std::map<unsigned, std::string> identities;
    for (const DeviceInfo& device : entry.result.devices)
      identities[device.address.platform] += identity_of(device);
    for (const auto& [platform, identity] : identities) {
      if (!platforms_seen.insert(identity).second) continue;
      for (const DeviceInfo& device : entry.result.devices) {
        if (device.address.platform == platform) found.push_back(device);
      }
    }
  }

  DeviceList list = rank_devices(std::move(found));
  list.problems = scan.problems;
  for (const Scan::Entry& entry : scan.entries) {
    // As in most containers. Advice to install a driver would mislead.
    if ((entry.driver.unregistered || entry.driver.in_filenames) &&
        (entry.pending || !entry.result.devices.empty())) {
      std::erase_if(list.problems,
                    [](const Problem& problem) { return problem.message.starts_with(kNothingRegistered); });
    }
    for (const Problem& problem : entry.result.problems) {
      if (std::ranges::find(list.problems, problem) == list.problems.end()) list.problems.push_back(problem);
    }
    if (entry.pending) list.pending.push_back(entry.driver.name);
  }
  std::ranges::stable_sort(list.problems, {}, &Problem::minor);
  return list;
}

}  // namespace clscope
