// What the child process that probes a driver is asked, and what it answers.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

class ParentLink;

inline constexpr std::string_view kProbeTask = "probe";

// The child receives the library's name. It sends the platforms, then a verdict for each device in turn:
// why no context can be made on it, or nothing.
inline constexpr std::string_view kPlatformsMessage = "platforms";
inline constexpr std::string_view kVerdictMessage = "verdict";
void run_probe_task(ParentLink& parent);

struct ProbedPlatform {
  std::vector<Property> properties;
  std::vector<std::vector<Property>> devices;
  std::string failure;  // of listing its devices
};

inline auto fields(Property& property) { return std::tie(property.name, property.value, property.failed); }
inline auto fields(ProbedPlatform& platform) {
  return std::tie(platform.properties, platform.devices, platform.failure);
}

}  // namespace clscope
