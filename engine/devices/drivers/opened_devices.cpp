#include "engine/devices/drivers/opened_devices.h"

#include <map>
#include <mutex>

namespace clscope {
namespace {

struct Opened {
  std::mutex mutex;
  std::map<cl_device_id, DeviceAddress> addresses;
};

Opened& opened() {
  static Opened all;
  return all;
}

}  // namespace

cl::Device note_opened(cl::Device device, const DeviceAddress& address) {
  const std::scoped_lock lock(opened().mutex);
  opened().addresses[device()] = address;
  return device;
}

DeviceAddress address_of(const cl::Device& device) {
  const std::scoped_lock lock(opened().mutex);
  const auto found = opened().addresses.find(device());
  if (found == opened().addresses.end())
    throw Error("this device has no address that another process could open");
  return found->second;
}

}  // namespace clscope
