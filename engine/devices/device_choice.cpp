#include <fmt/format.h>

#include <algorithm>

#include "engine/devices/device_directory.h"
#include "engine/devices/properties/spelling.h"

namespace clscope {
namespace {

using Matches = std::vector<const DeviceInfo*>;

std::string what_there_is(const DeviceList& list) {
  std::string text = list.devices.empty() ? "" : " The devices are:";
  for (std::size_t i = 0; i < list.devices.size(); ++i) {
    const DeviceInfo& device = list.devices[i];
    text += fmt::format("\n  {}  {} ({}{}{})", i + 1, device.name, type_name(device.type),
                        device.unusable.empty() ? "" : "; ", device.unusable);
  }
  for (const Problem& problem : list.problems) {
    if (!problem.minor || list.devices.empty())
      text += fmt::format("\n  {}: {}", problem.driver, problem.message);
  }
  return text + "\nThe Devices page and \"clscope-cli doctor\" tell why a device is missing.";
}

Matches matching(const DeviceList& list, const std::string& text) {
  Matches matches;
  const auto add = [&](const std::function<bool(const DeviceInfo&)>& test) {
    for (const DeviceInfo& device : list.devices) {
      if (test(device)) matches.push_back(&device);
    }
  };
  const auto is_word = [&](std::string_view word) {
    return text.size() == word.size() && spelling::contains_ignoring_case(text, word);
  };
  if (text.empty()) {
    add([](const DeviceInfo& device) { return device.type == DeviceType::Gpu; });
    add([](const DeviceInfo& device) {
      return device.type != DeviceType::Gpu && device.type != DeviceType::Simulator;
    });
  } else if (is_word("gpu") || is_word("cpu")) {
    add([&](const DeviceInfo& device) { return is_word(type_name(device.type)); });
  } else if (const auto number = spelling::whole_number(text);
             number && *number < std::max<std::size_t>(100, list.devices.size() + 1)) {
    // A larger number is part of a name, as in "4090".
    if (*number >= 1 && *number <= list.devices.size()) matches.push_back(&list.devices[*number - 1]);
  } else {
    add([&](const DeviceInfo& device) { return device.id == text; });
    if (!matches.empty()) return matches;
    add([&](const DeviceInfo& device) { return is_word(device.name); });
    add([&](const DeviceInfo& device) { return spelling::contains_ignoring_case(device.name, text); });
    add([&](const DeviceInfo& device) {
      return spelling::contains_ignoring_case(device.platform, text) ||
             is_word(device.text("CL_PLATFORM_ICD_SUFFIX_KHR"));
    });
  }
  return matches;
}

}  // namespace

std::vector<DeviceInfo> choose_devices(const DeviceList& list, const std::vector<std::string>& texts) {
  if (list.devices.empty()) throw Error("No OpenCL device was found." + what_there_is(list));
  std::vector<DeviceInfo> chosen;
  for (const std::string& text : texts.empty() ? std::vector<std::string>{""} : texts) {
    const Matches matches = matching(list, text);
    const auto next = std::ranges::find_if(matches, [&](const DeviceInfo* device) {
      return device->usable() && std::ranges::find(chosen, device->id, &DeviceInfo::id) == chosen.end();
    });
    if (next != matches.end()) {
      chosen.push_back(**next);
    } else if (text.empty()) {
      throw Error("No device can be the default; a simulator must be chosen with --device." +
                  what_there_is(list));
    } else if (matches.empty()) {
      throw Error(fmt::format("No device matches \"{}\".{}", text, what_there_is(list)));
    } else if (!matches.front()->usable()) {
      throw Error(fmt::format("{} cannot be used: {}.", matches.front()->name, matches.front()->unusable));
    } else {
      throw Error(
          fmt::format("Every device that matches \"{}\" is chosen already.{}", text, what_there_is(list)));
    }
  }
  return chosen;
}

}  // namespace clscope
