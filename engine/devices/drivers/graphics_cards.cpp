#include "engine/devices/drivers/graphics_cards.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace clscope {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::uint32_t hex_in(const fs::path& file) {
  std::uint32_t value = 0;
  std::ifstream(file) >> std::hex >> value;
  return value;
}

std::string group_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return {};
  group entry{};
  group* found = nullptr;
  std::array<char, 16384> storage{};
  getgrgid_r(status.st_gid, &entry, storage.data(), storage.size(), &found);
  return found == nullptr ? std::to_string(status.st_gid) : found->gr_name;
}

bool is_gpu_node(const std::string& name) {
  const bool numbered = name.find_first_of("0123456789") != std::string::npos;
  return name == "kfd" || name == "nvidiactl" || name == "nvidia-uvm" || name.starts_with("renderD") ||
         (numbered && (name.starts_with("nvidia") || name.starts_with("mali")));
}

// Cards without a screen, such as AMD's Instinct, may call themselves accelerators. Intel's of that class are
// neural processors, which have no OpenCL.
bool is_gpu(const fs::path& device) {
  constexpr std::uint32_t kDisplayClass = 0x03, kAcceleratorClass = 0x12, kIntel = 0x8086;
  const std::uint32_t kind = hex_in(device / "class") >> 16U;
  return kind == kDisplayClass || (kind == kAcceleratorClass && hex_in(device / "vendor") != kIntel);
}

}  // namespace

std::vector<GraphicsCard> graphics_cards(const fs::path& root) {
  std::vector<GraphicsCard> cards;
  for (const fs::path& device : entries_of(root / "sys/bus/pci/devices")) {
    if (!is_gpu(device)) continue;
    std::error_code ignored;
    cards.push_back({device.filename(), hex_in(device / "vendor"), hex_in(device / "device"),
                     fs::read_symlink(device / "driver", ignored).filename()});
  }
  return cards;
}

std::vector<DeviceNode> gpu_device_nodes(const fs::path& root) {
  std::vector<DeviceNode> nodes;
  for (const char* folder : {"dev", "dev/dri"}) {
    for (const fs::path& node : entries_of(root / folder)) {
      if (!is_gpu_node(node.filename())) continue;
      nodes.push_back({fs::path("/") / folder / node.filename(),
                       faccessat(AT_FDCWD, node.c_str(), R_OK | W_OK, AT_EACCESS) == 0, group_of(node)});
    }
  }
  return nodes;
}

std::string system_description() {
  utsname names{};
  uname(&names);
  return std::string(names.sysname) + " " + names.release + " " + names.machine;
}

}  // namespace clscope
