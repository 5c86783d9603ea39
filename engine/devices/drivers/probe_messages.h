// What the child process that probes a driver is asked, and what it answers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

inline constexpr std::string_view kProbeTask = "probe";

// The child answers with ProbedPlatforms, then with a DeviceVerdict for each device in turn.
struct ProbeOrder {
  static constexpr std::string_view kKind = "probe";
  std::string library;
};

struct ProbedPlatform {
  std::vector<Property> properties;
  std::vector<std::vector<Property>> devices;
  std::string failure;  // of listing its devices
};

struct ProbedPlatforms {
  static constexpr std::string_view kKind = "platforms";
  std::vector<ProbedPlatform> platforms;
};

struct DeviceVerdict {
  static constexpr std::string_view kKind = "verdict";
  std::string failure;               // why no context can be made on it; empty where one can
  std::vector<Property> properties;  // that only a context tells
};

void serialize(auto& archive, ProbeOrder& s) { archive(s.library); }
void serialize(auto& archive, Property& s) { archive(s.name, s.value, s.failed); }
void serialize(auto& archive, ProbedPlatform& s) { archive(s.properties, s.devices, s.failure); }
void serialize(auto& archive, ProbedPlatforms& s) { archive(s.platforms); }
void serialize(auto& archive, DeviceVerdict& s) { archive(s.failure, s.properties); }

}  // namespace clscope
