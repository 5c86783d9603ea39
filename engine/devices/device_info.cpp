#include "engine/devices/device_info.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/devices/properties/spelling.h"
#include "engine/job/error.h"

namespace clscope {

std::string DeviceAddress::text() const { return fmt::format("{}:{}:{}", platform, device, library); }

DeviceAddress DeviceAddress::parse(std::string_view text) {
  const std::size_t first = text.find(':');
  const std::size_t second = text.find(':', first + 1);
  if (second != std::string_view::npos && second + 1 < text.size()) {
    const auto platform = spelling::whole_number(text.substr(0, first));
    const auto device = spelling::whole_number(text.substr(first + 1, second - first - 1));
    if (platform && device) {
      return {std::string(text.substr(second + 1)), static_cast<unsigned>(*platform),
              static_cast<unsigned>(*device)};
    }
  }
  throw Error(fmt::format("\"{}\" is not a device's address", text));
}

std::string_view type_name(DeviceType type) {
  constexpr std::string_view kNames[] = {"gpu", "cpu", "accelerator", "simulator", "other"};
  return kNames[static_cast<std::size_t>(type)];
}

std::string ComputeVersion::text() const { return fmt::format("{}.{}", major, minor); }

bool DeviceInfo::has_extension(std::string_view extension) const {
  return std::ranges::find(extensions, extension) != extensions.end();
}

const Property* DeviceInfo::property(std::string_view property_name) const {
  const auto found = std::ranges::find(properties, property_name, &Property::name);
  return found == properties.end() ? nullptr : &*found;
}

std::string_view DeviceInfo::text(std::string_view property_name) const {
  const Property* found = property(property_name);
  return found == nullptr || found->failed ? std::string_view() : found->value;
}

std::optional<std::uint64_t> DeviceInfo::number(std::string_view property_name) const {
  return spelling::whole_number(text(property_name));
}

}  // namespace clscope
