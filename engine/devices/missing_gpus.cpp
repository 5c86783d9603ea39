#include "engine/devices/missing_gpus.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/devices/drivers/driver_variables.h"
#include "engine/devices/properties/spelling.h"
#include "engine/system/files/paths.h"

namespace clscope {
namespace {

using Problems = std::vector<Problem>;

struct Maker {
  std::uint32_t id;
  std::string_view name;         // also a part of its .icd file's name
  std::string_view node;         // the start of the path of a node that its GPUs need
  std::string_view own_node;     // one more that the maker's own OpenCL driver needs
  std::string_view mesa_driver;  // RUSTICL_ENABLE's word, where Mesa uses the maker's kernel driver
  std::string_view kernel_fix;
  std::string_view opencl_fix;
  std::string_view container_fix;
  std::string_view no_device_fix;  // its OpenCL driver loads, but offers nothing
};

constexpr Maker kMakers[] = {
    {0x10DE, "NVIDIA", "/dev/nvidia", "", "",
     "Install NVIDIA's driver (nvidia-driver), then restart. With Secure Boot, its module must be signed.",
     "Install nvidia-opencl-icd (on Ubuntu, libnvidia-compute) of the same release as the kernel module.",
     "Start the container with --gpus all. Outside a container, run nvidia-modprobe -u -c 0.",
     "The library and the kernel module must be of the same release, so restart after an update. If "
     "nvidia-smi "
     "works, run nvidia-modprobe -u -c 0."},
    {0x1002, "AMD", "/dev/dri/renderD", "/dev/kfd", "radeonsi",
     "Install firmware-amd-graphics and load the module: sudo modprobe amdgpu.",
     "Install ROCm's OpenCL runtime, or install mesa-opencl-icd and set RUSTICL_ENABLE=radeonsi.",
     "Start the container with --device /dev/kfd --device /dev/dri.",
     "Check that /dev/kfd exists and that this release of ROCm supports the GPU. If it does not, install "
     "mesa-opencl-icd and set RUSTICL_ENABLE=radeonsi."},
    {0x8086, "Intel", "/dev/dri/renderD", "", "iris",
     "Load the module with sudo modprobe i915 (or xe). A new GPU may need a newer kernel and firmware.",
     "Install intel-opencl-icd. A new GPU may need a newer release of it.",
     "Start the container with --device /dev/dri.",
     "Install a release of intel-opencl-icd that supports this GPU: a newer one for a new GPU, a legacy one "
     "for "
     "an old GPU."},
};

std::size_t listed_gpus(const DeviceList& list, const Maker& maker) {
  return std::ranges::count_if(list.devices, [&](const DeviceInfo& device) {
    return device.type == DeviceType::Gpu &&
           (device.number("CL_DEVICE_VENDOR_ID") == maker.id ||
            spelling::contains_ignoring_case(device.text("CL_DEVICE_VENDOR"), maker.name));
  });
}

Problem* problem_about(Problems& problems, std::string_view subject) {
  const auto found = std::ranges::find_if(problems, [&](const Problem& problem) {
    return !subject.empty() && spelling::contains_ignoring_case(problem.driver, subject);
  });
  return found == problems.end() ? nullptr : &*found;
}

Problem* locked_node(Problems& problems, const Maker& maker) {
  Problem* cause = problem_about(problems, maker.node);
  return cause != nullptr ? cause : problem_about(problems, maker.own_node);
}

Problem* hiding_variable(Problems& problems, const Maker& maker) {
  for (const DriverVariable& variable : kDriverVariables) {
    if (!spelling::contains_ignoring_case(variable.limits, maker.name)) continue;
    if (Problem* cause = problem_about(problems, variable.name)) return cause;
  }
  return nullptr;
}

Problem* failing_driver(Problems& problems, const DeviceList& list, const Maker& maker) {
  // The list's own problems come first.
  for (std::size_t i = 0; i < list.problems.size(); ++i) {
    Problem& cause = problems[i];
    if (cause.driver.starts_with('/') || !spelling::contains_ignoring_case(cause.driver, maker.name))
      continue;
    if (cause.minor) cause.fix = maker.no_device_fix;
    return &cause;
  }
  return nullptr;
}

Problem* idle_rusticl(Problems& problems, const Maker& maker) {
  Problem* cause = problem_about(problems, "rusticl");
  if (cause == nullptr || !cause->minor || maker.mesa_driver.empty()) return nullptr;
  const bool enabled =
      environment_variable("RUSTICL_ENABLE").value_or("").find(maker.mesa_driver) != std::string::npos;
  cause->fix = fmt::format(
      "{}, or install {}'s own OpenCL driver.",
      enabled ? "Install a newer Mesa"
              : fmt::format("Run \"export RUSTICL_ENABLE={}\" and start clscope again", maker.mesa_driver),
      maker.name);
  return cause;
}

// The likeliest first.
Problem* cause_of_absence(Problems& problems, const DeviceList& list, const Maker& maker) {
  if (Problem* cause = locked_node(problems, maker)) return cause;
  if (Problem* cause = hiding_variable(problems, maker)) return cause;
  if (Problem* cause = failing_driver(problems, list, maker)) return cause;
  return idle_rusticl(problems, maker);
}

std::string name_of(const GraphicsCard& card, const Maker& maker) {
  return fmt::format("{} GPU ({:04x}:{:04x})", maker.name, card.vendor_id, card.device_id);
}

void check_card(const GraphicsCard& card, const Maker& maker, const DeviceList& list,
                const std::vector<DeviceNode>& nodes, Problems& problems) {
  const std::string gpu = name_of(card, maker);
  const auto add = [&](std::string_view finding, std::string_view fix) {
    problems.push_back({"PCI " + card.address, fmt::format("An {} is on the PCI bus, but {}.", gpu, finding),
                        std::string(fix)});
  };
  if (card.kernel_driver.empty()) {
    add("no kernel driver is bound to it", maker.kernel_fix);
  } else if (card.kernel_driver == "vfio-pci") {
    add("it is set aside for a virtual machine (vfio-pci)",
        "Take it off vfio-pci's list of devices, then restart.");
  } else if (listed_gpus(list, maker) > 0 || !list.pending.empty()) {
    return;
  } else if (card.kernel_driver == "nouveau") {
    add("NVIDIA's OpenCL cannot use its kernel driver, nouveau",
        "Install NVIDIA's driver (nvidia-driver), or install mesa-opencl-icd and set "
        "RUSTICL_ENABLE=nouveau.");
  } else if (std::ranges::none_of(
                 nodes, [&](const DeviceNode& node) { return node.path.starts_with(maker.node); })) {
    add(fmt::format("there is no device node {}*", maker.node), maker.container_fix);
  } else if (Problem* cause = cause_of_absence(problems, list, maker)) {
    cause->minor = false;
    if (cause->message.find(gpu) == std::string::npos)
      cause->message += fmt::format(" That is the likely reason why the {} is missing.", gpu);
  } else {
    add("no OpenCL driver offers it", maker.opencl_fix);
  }
}

// A container that is given some of a machine's GPUs sees all on the bus, so without a cause it is a note.
void check_count(const std::vector<GraphicsCard>& cards, const Maker& maker, const DeviceList& list,
                 Problems& problems) {
  const std::size_t driven = std::ranges::count_if(cards, [&](const GraphicsCard& card) {
    return card.vendor_id == maker.id && !card.kernel_driver.empty() && card.kernel_driver != "vfio-pci";
  });
  const std::size_t listed = listed_gpus(list, maker);
  if (listed == 0 || listed >= driven || !list.pending.empty()) return;
  const std::string finding =
      fmt::format("The PCI bus has {} {} GPUs, but OpenCL lists {}.", driven, maker.name, listed);
  if (Problem* cause = hiding_variable(problems, maker)) {
    cause->minor = false;
    cause->message += " " + finding;
    return;
  }
  problems.push_back(
      {"PCI bus", finding,
       "In a container, start it with the other GPUs too. Otherwise, check that this release of the "
       "driver supports them.",
       true});
}

}  // namespace

void explain_missing_gpus(const DeviceList& list, const std::vector<GraphicsCard>& cards,
                          const std::vector<DeviceNode>& nodes, Problems& problems) {
  std::vector<std::string> names;
  for (const GraphicsCard& card : cards) {
    const auto* const maker = std::ranges::find(kMakers, card.vendor_id, &Maker::id);
    if (maker == std::end(kMakers)) continue;
    names.push_back(name_of(card, *maker));
    check_card(card, *maker, list, nodes, problems);
  }
  for (const Maker& maker : kMakers) check_count(cards, maker, list, problems);
  std::ranges::stable_partition(problems, [&](const Problem& problem) {
    return std::ranges::any_of(
        names, [&](const std::string& name) { return problem.message.find(name) != std::string::npos; });
  });
  const bool any_gpu = !names.empty() || !nodes.empty() ||
                       std::ranges::count(list.devices, DeviceType::Gpu, &DeviceInfo::type) > 0;
  if (any_gpu || !list.pending.empty()) return;
  problems.push_back(
      {"PCI bus", "The operating system sees no NVIDIA, AMD or Intel GPU.",
       "If this machine has one, check that the firmware setup enables it, or that the virtual "
       "machine is given it.",
       true});
}

}  // namespace clscope
