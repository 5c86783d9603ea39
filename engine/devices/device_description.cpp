#include "engine/devices/device_description.h"

#include "engine/devices/flops_estimate.h"
#include "engine/devices/properties/spelling.h"

namespace clscope {
namespace {

DeviceType type_of(const DeviceInfo& device) {
  const std::string_view flags = device.text("CL_DEVICE_TYPE");
  const auto has = [&](std::string_view word) { return flags.find(word) != std::string_view::npos; };
  if ((has("GPU") && has("CPU")) || device.platform == "Oclgrind") return DeviceType::Simulator;
  if (has("GPU")) return DeviceType::Gpu;
  if (has("CPU")) return DeviceType::Cpu;
  return has("ACCELERATOR") ? DeviceType::Accelerator : DeviceType::Other;
}

}  // namespace

std::optional<ComputeVersion> opencl_version(const DeviceInfo& device) {
  return spelling::version(device.text("CL_DEVICE_VERSION"));
}

std::optional<ComputeVersion> cuda_capability(const DeviceInfo& device) {
  const auto major = device.number("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV");
  const auto minor = device.number("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV");
  if (!major || !minor) return std::nullopt;
  return ComputeVersion{static_cast<unsigned>(*major), static_cast<unsigned>(*minor)};
}

DeviceInfo describe_device(std::vector<Property> properties) {
  DeviceInfo device;
  device.properties = std::move(properties);
  device.name = device.text("CL_DEVICE_NAME");
  if (device.name.empty()) device.name = "Unnamed device";
  device.platform = device.text("CL_PLATFORM_NAME");
  device.type = type_of(device);
  device.compute_units = device.number("CL_DEVICE_MAX_COMPUTE_UNITS");
  device.clock_mhz = device.number("CL_DEVICE_MAX_CLOCK_FREQUENCY");
  // Drivers that do not know the clock say 0 or 1.
  if (device.clock_mhz <= 1U) device.clock_mhz.reset();
  device.memory_bytes = device.number("CL_DEVICE_GLOBAL_MEM_SIZE");
  device.compute_version = cuda_capability(device) ? cuda_capability(device) : opencl_version(device);
  for (const std::string_view extension : spelling::pieces(device.text("CL_DEVICE_EXTENSIONS"))) {
    device.extensions.emplace_back(extension);
  }
  FlopsEstimate estimate = estimate_flops(device);
  device.estimated_gflops = estimate.gflops;
  device.estimate_basis = std::move(estimate.basis);
  return device;
}

}  // namespace clscope
