// `clinfo -l` names each platform and, in a tree under it, its devices.
#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/formats.h"

namespace clscope {

std::optional<DeviceReport> read_clinfo_list(std::string_view text) {
  ClinfoListing listing;
  std::vector<Property> platform;
  for (const std::string_view line : spelling::pieces(text, "\n")) {
    const std::size_t colon = line.find(": ", line.find('#'));
    if (colon == std::string_view::npos) continue;
    const std::string_view label = line.substr(0, line.find_last_not_of("0123456789", colon - 1) + 1);
    const std::string name = spelling::cleaned(line.substr(colon + 1));
    if (label.ends_with("Platform #")) platform = {{"CL_PLATFORM_NAME", name}};
    if (label.ends_with("Device #")) listing.add_device({{"CL_DEVICE_NAME", name}}, platform);
  }
  return platform.empty() ? std::nullopt : std::optional(listing.finish());
}

}  // namespace clscope
