// The machine's devices: found by probing each driver in a child process, chosen by --device text, opened.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/devices/device_info.h"
#include "engine/job/progress.h"

namespace cl {
class Device;
}

namespace clscope {

struct DiscoveryOptions {
  // Stands in for $OCL_ICD_VENDORS: a folder of .icd files, one such file, or a library.
  std::string vendors;
  std::chrono::milliseconds time_limit = std::chrono::seconds(10);
};

// Every member may be called from any thread. Nothing is probed before the first call that needs it.
class DeviceDirectory {
 public:
  explicit DeviceDirectory(DiscoveryOptions options = {});
  ~DeviceDirectory();  // ends the probes that are still running
  DeviceDirectory(const DeviceDirectory&) = delete;
  DeviceDirectory& operator=(const DeviceDirectory&) = delete;

  // Starts the probes, side by side, unless they were started before, and returns at once.
  void start();

  // As start(), but probes every driver again, also those that crashed or hung last time.
  void rescan();

  // What has answered so far. Never waits.
  std::shared_ptr<const DeviceList> list() const;

  // Waits for every probe. Throws Cancelled.
  std::shared_ptr<const DeviceList> wait(const Progress& progress = {});

  // Calls `listener` on a probe's thread after each change of list(), for as long as the result is kept.
  [[nodiscard]] std::shared_ptr<void> watch(std::function<void()> listener);

  // Waits for the probes, then gives choose_devices(). After `patience` it stops waiting for slow drivers
  // as soon as the others can satisfy `texts`.
  std::vector<DeviceInfo> select(const std::vector<std::string>& texts, const Progress& progress = {},
                                 std::chrono::milliseconds patience = std::chrono::hours(1));

  // As open_device(), with every healthy driver on the ICD loader's list.
  cl::Device open(const DeviceInfo& device) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

// One usable device for each text: "gpu", "cpu", a position from 1, an id, or part of a device's or
// platform's name. A repeated text takes the next match. No text, or an empty one, means the default: the
// best-ranked device that works, a GPU before a CPU, never a simulator. Throws an Error that says what there
// is instead.
std::vector<DeviceInfo> choose_devices(const DeviceList& list, const std::vector<std::string>& texts);

// Loads the driver into this process, without a probe: for a child process that was given an address. Open a
// device before any other OpenCL call, or the ICD loader starts every installed driver, broken ones too.
cl::Device open_device(const DeviceAddress& address);

}  // namespace clscope
