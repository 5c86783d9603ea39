// What is known of a device and of a driver that gave none: plain values, without OpenCL's headers.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

// Where a device is found; the same in every process with the same environment.
struct DeviceAddress {
  std::string library;    // the driver, as dlopen takes it
  unsigned platform = 0;  // among that driver's platforms
  unsigned device = 0;    // among that platform's devices

  // "PLATFORM:DEVICE:LIBRARY", for a child process or a setting. parse() throws Error on anything else.
  std::string text() const;
  static DeviceAddress parse(std::string_view text);
  bool operator==(const DeviceAddress&) const = default;
};

struct Property {
  std::string name;   // "CL_DEVICE_MAX_COMPUTE_UNITS"
  std::string value;  // spelled as `clinfo --raw` spells it; the error where the query failed
  bool failed = false;
  bool operator==(const Property&) const = default;
};

enum class DeviceType : std::uint8_t { Gpu, Cpu, Accelerator, Simulator, Other };

// "gpu", "cpu", "accelerator", "simulator" or "other".
std::string_view type_name(DeviceType type);

struct ComputeVersion {
  unsigned major = 0;
  unsigned minor = 0;
  std::string text() const;  // "9.0"
  auto operator<=>(const ComputeVersion&) const = default;
};

struct DeviceInfo {
  // Unique in a list, and the same from one run to the next. It is accepted wherever --device text is.
  std::string id;
  DeviceAddress address;  // empty for an imported device
  std::string name;
  std::string platform;
  DeviceType type = DeviceType::Other;
  std::optional<std::uint64_t> compute_units;
  std::optional<std::uint64_t> clock_mhz;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<double> estimated_gflops;
  std::string estimate_basis;  // how the estimate was made, or why there is none
  std::optional<ComputeVersion> compute_version;
  std::vector<std::string> extensions;
  std::vector<Property> properties;  // the device's and its platform's

  bool unregistered = false;  // its driver is installed, but no .icd file names it
  std::string imported_from;  // the report's file name; empty for a device of this machine
  std::string unusable;       // why a device of this machine cannot run kernels; empty if it can

  bool usable() const { return imported_from.empty() && unusable.empty(); }
  bool has_extension(std::string_view extension) const;

  // Null, empty and nothing where the property is missing; the last two also where its query failed.
  const Property* property(std::string_view property_name) const;
  std::string_view text(std::string_view property_name) const;
  std::optional<std::uint64_t> number(std::string_view property_name) const;
};

struct Problem {
  std::string driver;  // "broken.icd", or whatever else the problem is about
  std::string message;
  std::string fix;
  bool minor = false;  // common on a healthy machine, such as a driver for hardware that is not there
  bool operator==(const Problem&) const = default;
};

struct DeviceList {
  std::vector<DeviceInfo> devices;  // ranked by estimated FLOPS: a device's position is its index plus one
  std::vector<std::size_t> found_order;  // indices into `devices`, in the order in which they were found
  std::vector<Problem> problems;
  std::vector<std::string> pending;  // the drivers that have not answered yet
};

}  // namespace clscope
