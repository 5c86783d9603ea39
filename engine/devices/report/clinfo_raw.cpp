#include <algorithm>
#include <charconv>

#include "engine/devices/device_description.h"
#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/formats.h"
#include "engine/opencl/status.h"
#include "engine/text/ascii.h"

namespace clscope {

Property clinfo_property(std::string_view name, std::string_view value) {
  constexpr std::string_view kErrorMark = ": error ";
  value = trimmed(value);
  const std::size_t mark = value.rfind(kErrorMark);
  if (!value.starts_with('<') || mark == std::string_view::npos)
    return {spelling::cleaned(name), spelling::cleaned(value)};
  std::int32_t status = 0;
  std::from_chars(value.data() + mark + kErrorMark.size(), value.data() + value.size(), status);
  return {spelling::cleaned(name), status_name(status), true};
}

void ClinfoListing::add(Property property) {
  if (property.name == "CL_PLATFORM_NAME") {
    open_ = &platforms_.emplace_back();
  } else if (property.name == "CL_DEVICE_NAME") {
    // The count of devices may have been cut out.
    if (!platforms_.empty() && open_ == &platforms_.back()) begin_devices();
    open_ = &devices_.emplace_back(Properties(), platform_).first;
  }
  if (open_ == nullptr) return;
  if (open_->size() + platforms_.size() + devices_.size() > kMostEntries)
    throw Error("it lists far too much");
  if (std::ranges::count(*open_, property.name, &Property::name) == 0) open_->push_back(std::move(property));
}

void ClinfoListing::add_device(Properties device, Properties platform) {
  if (devices_.size() > kMostEntries) throw Error("it lists far too much");
  devices_.emplace_back(std::move(device), std::move(platform));
  open_ = nullptr;
}

void ClinfoListing::begin_devices() {
  open_ = nullptr;
  if (platforms_.empty()) return;
  platform_ = std::move(platforms_.back());
  platforms_.pop_back();
  const auto described = std::ranges::find_if(
      platforms_, [&](const Properties& platform) { return platform[0] == platform_[0]; });
  if (described == platforms_.end()) return;
  platform_ = std::move(*described);
  platforms_.erase(described);
}

Property* ClinfoListing::find(std::string_view name) {
  if (open_ == nullptr) return nullptr;
  const auto found = std::ranges::find(*open_, name, &Property::name);
  return found == open_->end() ? nullptr : &*found;
}

DeviceReport ClinfoListing::finish() {
  DeviceReport report;
  for (auto& [device, platform] : devices_) {
    // clinfo's last section names devices again, and grep leaves out the heading that says so.
    const auto is_described = [&, &name = device.front().value](const ReportedDevice& earlier) {
      return earlier.info.name == name && (earlier.info.compute_units || earlier.info.memory_bytes);
    };
    if (device.size() == 1 && std::ranges::any_of(report.devices, is_described)) continue;
    device.insert(device.end(), platform.begin(), platform.end());
    report.devices.push_back({describe_device(std::move(device))});
  }
  return report;
}

// A line is "[POCL/0]  CL_DEVICE_NAME  value", with or without the part in brackets.
std::optional<DeviceReport> read_clinfo_raw(std::string_view text) {
  ClinfoListing listing;
  bool recognised = false;
  for (std::string_view line : spelling::pieces(text, "\n")) {
    const bool prefixed = line.starts_with('[');
    if (prefixed) line = trimmed(line.substr(line.find(']') + 1));
    const std::string_view name = line.substr(0, line.find_first_of(" \t"));
    const std::string_view rest = line.substr(name.size());
    if (!prefixed && !rest.empty() && !rest.starts_with("  ") && !rest.starts_with('\t')) continue;
    recognised = recognised || name == "#PLATFORMS" || name == "CL_DEVICE_NAME";
    if (name == "#DEVICES") listing.begin_devices();
    if (name.starts_with("CL_") && !name.starts_with("CL_ICDL_")) listing.add(clinfo_property(name, rest));
  }
  return recognised ? std::optional(listing.finish()) : std::nullopt;
}

}  // namespace clscope
