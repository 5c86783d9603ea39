#include "engine/devices/flops_estimate.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/devices/properties/spelling.h"

namespace clscope {
namespace {

using spelling::contains_ignoring_case;

struct Lanes {
  std::uint64_t count;  // 0 where a report lacks what would tell
  std::string reason;
  unsigned units_per_reported = 1;
};

// Every device has this property, so only a report that was cut down lacks it.
bool is_cut_down(const DeviceInfo& device) { return device.property("CL_DEVICE_EXTENSIONS") == nullptr; }

bool name_has_any(const DeviceInfo& device, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return contains_ignoring_case(device.name, part); });
}

Lanes nvidia_lanes(const DeviceInfo& device) {
  if (!device.number("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV") || !device.compute_version) {
    if (is_cut_down(device) || device.has_extension("cl_nv_device_attribute_query"))
      return {0, "the compute capability"};
    return {128, "NVIDIA, capability unknown"};
  }
  const ComputeVersion capability = *device.compute_version;
  Lanes lanes{128, "NVIDIA capability " + capability.text()};
  if (capability.major < 3) lanes.count = 32;
  if (capability.major == 3) lanes.count = 192;
  if (capability == ComputeVersion{6, 0} || capability.major == 7 || capability == ComputeVersion{8, 0}) {
    lanes.count = 64;
  }
  return lanes;
}

// In a name such as gfx90a or gfx1030, the last two characters are the revision and the stepping.
std::uint64_t amd_generation(const DeviceInfo& device) {
  if (const auto major = device.number("CL_DEVICE_GFXIP_MAJOR_AMD"); major > 0U) return *major;
  const std::size_t at = device.name.find("gfx");
  if (at == std::string::npos) return 0;
  std::string_view code = std::string_view(device.name).substr(at + 3);
  code = code.substr(0, code.find_first_not_of("0123456789abcdef"));
  return code.size() > 2 ? spelling::whole_number(code.substr(0, code.size() - 2)).value_or(0) : 0;
}

Lanes amd_lanes(const DeviceInfo& device) {
  const bool own_driver = device.platform.starts_with("AMD") ||
                          (device.platform.empty() && device.name.starts_with("gfx")) ||
                          device.has_extension("cl_amd_device_attribute_query");
  if (own_driver && amd_generation(device) >= 10) return {64, "AMD; its driver counts units in pairs", 2};
  return {64, "AMD"};
}

Lanes intel_lanes(const DeviceInfo& device) {
  const std::uint64_t ip = device.number("CL_DEVICE_IP_VERSION_INTEL").value_or(0);
  const std::uint64_t architecture = ip >> 22U;
  const std::uint64_t release = ip >> 14U & 0xFFU;
  const bool ponte_vecchio = architecture == 12 && release >= 60 && release < 70;
  if (architecture >= 20 || ponte_vecchio ||
      name_has_any(device,
                   {"Arc(TM) B", "Arc(TM) Pro B", "GPU Max", "(BMG", "(LNL", "(PTL", "130V", "140V"})) {
    return {16, "Intel Xe2 or later, or Xe-HPC"};
  }
  if (ip == 0 && is_cut_down(device) && !name_has_any(device, {"HD Graphics", "Iris", "Arc(TM) A"}))
    return {0, "the IP version"};
  return {8, "Intel before Xe2"};
}

std::optional<Lanes> mali_lanes(const DeviceInfo& device) {
  struct Model {
    std::string_view name;
    unsigned lanes;
  };
  // Three digits come first, since "G71" also starts "G710".
  constexpr Model kModels[] = {{"G310", 32},  {"G510", 48},  {"G610", 64},  {"G710", 64},  {"G615", 128},
                               {"G715", 128}, {"G620", 128}, {"G720", 128}, {"G625", 128}, {"G725", 128},
                               {"G925", 128}, {"G57", 32},   {"G68", 32},   {"G77", 32},   {"G78", 32},
                               {"G52", 24},   {"G76", 24},   {"G51", 12},   {"G71", 12},   {"G72", 12},
                               {"G31", 8},    {"T880", 12},  {"Mali-T", 8}};
  for (const Model& model : kModels) {
    if (device.name.find(model.name) != std::string::npos) return Lanes{model.lanes, "this Mali model"};
  }
  // Arm's driver gives the GPU's own ID as the vendor ID, with the architecture in the top four bits.
  const std::uint64_t architecture = device.number("CL_DEVICE_VENDOR_ID").value_or(0) >> 28U;
  if (architecture < 6) return std::nullopt;
  constexpr unsigned kByArchitecture[] = {12, 24, 24, 32, 64, 128};
  return Lanes{kByArchitecture[std::min<std::uint64_t>(architecture, 11) - 6],
               fmt::format("Mali architecture {}", architecture)};
}

std::optional<Lanes> gpu_lanes(const DeviceInfo& device) {
  const auto id = device.number("CL_DEVICE_VENDOR_ID");
  const auto made_by = [&](std::string_view vendor) {
    return contains_ignoring_case(device.text("CL_DEVICE_VENDOR"), vendor);
  };
  if (id == 0x10DEU || made_by("NVIDIA") || device.number("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV")) {
    return nvidia_lanes(device);
  }
  if (id == 0x1002U || made_by("Advanced Micro Devices") || made_by("AMD")) return amd_lanes(device);
  if (id == 0x8086U || made_by("Intel")) return intel_lanes(device);
  if (made_by("Apple") || device.name.starts_with("Apple")) return Lanes{128, "Apple"};
  if (name_has_any(device, {"Mali", "Immortalis"})) return mali_lanes(device);
  if (!id && device.property("CL_DEVICE_VENDOR") == nullptr) return Lanes{0, "the vendor"};
  return std::nullopt;
}

Lanes lanes_of(const DeviceInfo& device) {
  if (device.property("CL_DEVICE_TYPE") == nullptr) return {0, "the device's type"};
  if (device.type == DeviceType::Gpu) {
    if (std::optional<Lanes> lanes = gpu_lanes(device)) return *lanes;
  }
  if (device.property("CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT") == nullptr)
    return {0, "the native vector width"};
  const std::uint64_t width = device.number("CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT").value_or(1);
  return {std::max<std::uint64_t>(width, 1), device.type == DeviceType::Cpu
                                                 ? "lanes: the native float vector"
                                                 : "an unknown design; lanes: the native float vector"};
}

}  // namespace

FlopsEstimate estimate_flops(const DeviceInfo& device) {
  if (device.property("CL_DEVICE_MAX_CLOCK_FREQUENCY") == nullptr && is_cut_down(device))
    return {std::nullopt, "the report does not give the clock"};
  if (!device.clock_mhz) return {std::nullopt, "the driver reports no usable clock"};
  if (!device.compute_units || *device.compute_units == 0)
    return {std::nullopt, "the driver reports no compute units"};
  const Lanes lanes = lanes_of(device);
  if (lanes.count == 0) return {std::nullopt, "the report does not give " + lanes.reason};
  const double units = static_cast<double>(*device.compute_units) * lanes.units_per_reported;
  return {units * static_cast<double>(lanes.count) * 2 * static_cast<double>(*device.clock_mhz) / 1000,
          fmt::format("{:.0f} units × {} lanes × 2 × {} MHz ({})", units, lanes.count, *device.clock_mhz,
                      lanes.reason)};
}

}  // namespace clscope
