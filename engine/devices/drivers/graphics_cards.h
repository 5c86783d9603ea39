// The GPUs that the operating system sees, whether or not OpenCL does.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace clscope {

struct GraphicsCard {
  std::string address;  // "0000:01:00.0"
  std::uint32_t vendor_id = 0;
  std::uint32_t device_id = 0;
  std::string kernel_driver;  // empty where none is bound
};

struct DeviceNode {
  std::string path;  // "/dev/dri/renderD128"
  bool accessible = false;
  std::string group;
};

// `root` is the folder that holds sys and dev.
std::vector<GraphicsCard> graphics_cards(const std::filesystem::path& root);
std::vector<DeviceNode> gpu_device_nodes(const std::filesystem::path& root);

// "Linux 6.1.0 x86_64"
std::string system_description();

}  // namespace clscope
