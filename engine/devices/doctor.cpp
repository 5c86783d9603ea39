#include "engine/devices/doctor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "engine/devices/drivers/driver_list.h"
#include "engine/devices/drivers/driver_variables.h"
#include "engine/devices/drivers/graphics_cards.h"
#include "engine/devices/drivers/icd_loader.h"
#include "engine/devices/drivers/probe.h"
#include "engine/devices/missing_gpus.h"
#include "engine/devices/properties/spelling.h"
#include "engine/system/files/paths.h"

namespace clscope {
namespace {

using Problems = std::vector<Problem>;

// One finding for all the nodes of a group, as they share their fix.
void check_nodes(const std::vector<DeviceNode>& nodes, Problems& problems) {
  std::map<std::string, std::vector<std::string>> locked;
  for (const DeviceNode& node : nodes) {
    if (!node.accessible) locked[node.group].push_back(node.path);
  }
  for (const auto& [group, paths] : locked) {
    problems.push_back({fmt::format("{}", fmt::join(paths, ", ")),
                        fmt::format("You have no permission to read and write {}.",
                                    paths.size() == 1 ? "this device node" : "these device nodes"),
                        group == "root"
                            ? "Give access to the group render with a udev rule (GROUP=\"render\", "
                              "MODE=\"0660\"), and join that group."
                            : fmt::format("Run \"sudo usermod -aG {} $USER\", then log in again.", group)});
  }
}

void check_variables(const DeviceList& list, Problems& problems) {
  const bool has_gpu = std::ranges::count(list.devices, DeviceType::Gpu, &DeviceInfo::type) > 0;
  const auto add = [&](const char* name, std::string_view value, std::string_view effect, bool minor) {
    problems.push_back(
        {name, fmt::format("{} is set to \"{}\". {}.", name, spelling::cleaned(value), effect),
         fmt::format("If a device is missing, run \"unset {}\" and start clscope again.", name), minor});
  };
  const std::string hides_drivers =
      fmt::format("It hides the drivers that are registered in {}", kSystemVendorsFolder);
  if (const std::string vendors = loader_variables().vendors; !vendors.empty()) {
    add("OCL_ICD_VENDORS", vendors, hides_drivers + ", and unregistered ones", !list.devices.empty());
  } else if (const auto folder = environment_variable("OPENCL_VENDOR_PATH")) {
    add("OPENCL_VENDOR_PATH", *folder, hides_drivers, !list.devices.empty());
  }
  for (const DriverVariable& variable : kDriverVariables) {
    // An empty value counts too: it hides every device.
    const char* value = std::getenv(variable.name);
    if (value == nullptr || std::string_view(value) == "all") continue;
    const bool minor = has_gpu || !variable.hides_gpus;
    add(variable.name, value, fmt::format("It limits {}", variable.limits), minor);
    if (!variable.fix.empty()) problems.back().fix = variable.fix;
  }
}

void check_devices(const DeviceList& list, Problems& problems) {
  for (const DeviceInfo& device : list.devices) {
    if (!device.unusable.empty()) {
      problems.push_back(
          {device.name, fmt::format("The device is listed but cannot be used: {}.", device.unusable),
           device.unusable.ends_with(kNeedsNewerOpenCl)
               ? "Use a newer driver for it. In Mesa, rusticl replaces Clover: set RUSTICL_ENABLE to the "
                 "GPU's Mesa "
                 "driver, such as radeonsi."
               : "Check that no other program holds it exclusively, then reinstall or update its driver."});
    }
    const std::string& library = device.address.library;
    if (device.unregistered && std::ranges::count(problems, library, &Problem::driver) == 0) {
      problems.push_back(
          {library,
           "This driver is installed, but no .icd file registers it. clscope uses it anyway; other "
           "programs do not see it.",
           fmt::format("sudo mkdir -p {0} && echo {1} | sudo tee {0}/{2}.icd", kSystemVendorsFolder, library,
                       library.find("nvidia") != std::string::npos ? "nvidia" : "vendor"),
           true});
    }
  }
}

}  // namespace

std::vector<Problem> diagnose(const DeviceList& list, const std::filesystem::path& root) {
  Problems problems = list.problems;
  check_devices(list, problems);
  const std::vector<DeviceNode> nodes = gpu_device_nodes(root);
  check_nodes(nodes, problems);
  check_variables(list, problems);
  explain_missing_gpus(list, graphics_cards(root), nodes, problems);
  std::ranges::stable_sort(problems, {}, &Problem::minor);
  return problems;
}

}  // namespace clscope
