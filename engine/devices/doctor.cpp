#include "engine/devices/doctor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "engine/devices/drivers/driver_list.h"
#include "engine/devices/drivers/driver_variables.h"
#include "engine/devices/drivers/icd_loader.h"
#include "engine/devices/properties/spelling.h"
#include "engine/system/graphics_cards.h"
#include "engine/system/paths.h"

namespace clscope {
namespace {

using Problems = std::vector<Problem>;

struct Maker {
  std::uint32_t id;
  std::string_view name;
  std::string_view node;  // the start of the path of a node that its GPUs need
  std::string_view kernel_fix;
  std::string_view opencl_fix;
  std::string_view container_fix;
};

constexpr Maker kMakers[] = {
    {0x10DE, "NVIDIA", "/dev/nvidia",
     "Install NVIDIA's driver (nvidia-driver), then restart. With Secure Boot, its module must be signed.",
     "Install nvidia-opencl-icd (on Ubuntu, libnvidia-compute) of the same release as the kernel module.",
     "Start the container with --gpus all. Outside a container, run nvidia-modprobe -u -c 0."},
    {0x1002, "AMD", "/dev/dri/renderD",
     "Install firmware-amd-graphics and load the module: sudo modprobe amdgpu.",
     "Install ROCm's OpenCL runtime, or install mesa-opencl-icd and set RUSTICL_ENABLE=radeonsi.",
     "Start the container with --device /dev/kfd --device /dev/dri."},
    {0x8086, "Intel", "/dev/dri/renderD",
     "Load the module with sudo modprobe i915 (or xe). A new GPU may need a newer kernel and firmware.",
     "Install intel-opencl-icd. A new GPU may need a newer release of it.",
     "Start the container with --device /dev/dri."},
};

bool is_listed(const DeviceList& list, const Maker& maker) {
  return std::ranges::any_of(list.devices, [&](const DeviceInfo& device) {
    return device.type == DeviceType::Gpu &&
           (device.number("CL_DEVICE_VENDOR_ID") == maker.id ||
            spelling::contains_ignoring_case(device.text("CL_DEVICE_VENDOR"), maker.name));
  });
}

void check_card(const GraphicsCard& card, const DeviceList& list, const std::vector<DeviceNode>& nodes,
                Problems& problems) {
  const auto* const maker = std::ranges::find(kMakers, card.vendor_id, &Maker::id);
  if (maker == std::end(kMakers)) return;
  const auto add = [&](std::string_view finding, std::string_view fix) {
    problems.push_back({"PCI " + card.address,
                        fmt::format("An {} GPU ({:04x}:{:04x}) is on the PCI bus, but {}.", maker->name,
                                    card.vendor_id, card.device_id, finding),
                        std::string(fix)});
  };
  if (card.kernel_driver.empty()) {
    add("no kernel driver is bound to it", maker->kernel_fix);
  } else if (card.kernel_driver == "vfio-pci") {
    add("it is set aside for a virtual machine (vfio-pci)",
        "Take it off vfio-pci's list of devices, then restart.");
  } else if (is_listed(list, *maker) || !list.pending.empty()) {
    return;
  } else if (card.kernel_driver == "nouveau") {
    add("NVIDIA's OpenCL cannot use its kernel driver, nouveau",
        "Install NVIDIA's driver (nvidia-driver), or install mesa-opencl-icd and set "
        "RUSTICL_ENABLE=nouveau.");
  } else if (std::ranges::none_of(
                 nodes, [&](const DeviceNode& node) { return node.path.starts_with(maker->node); })) {
    add(fmt::format("there is no device node {}*", maker->node), maker->container_fix);
  } else {
    add("no OpenCL driver offers it", maker->opencl_fix);
  }
}

void check_node(const DeviceNode& node, Problems& problems) {
  if (node.accessible) return;
  problems.push_back(
      {node.path, "You have no permission to read and write this device node.",
       node.group == "root"
           ? "Give it to the group render with a udev rule (GROUP=\"render\", MODE=\"0660\"), and join that "
             "group."
           : fmt::format("Run \"sudo usermod -aG {} $USER\", then log in again.", node.group)});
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
           "Check that no other program holds it exclusively, then reinstall or update its driver."});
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
  for (const DeviceNode& node : nodes) check_node(node, problems);
  for (const GraphicsCard& card : graphics_cards(root)) check_card(card, list, nodes, problems);
  check_variables(list, problems);
  std::ranges::stable_sort(problems, {}, &Problem::minor);
  return problems;
}

}  // namespace clscope
