#include "engine/devices/drivers/icd_loader.h"

#include <fmt/format.h>

#include <mutex>

#include "engine/devices/device_directory.h"
#include "engine/devices/drivers/opened_devices.h"
#include "engine/devices/drivers/pocl_folder.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/paths.h"
#include "engine/system/programs/shared_library.h"

namespace clscope {
namespace {

constexpr const char* kVendors = "OCL_ICD_VENDORS";
constexpr const char* kFilenames = "OCL_ICD_FILENAMES";  // read by Khronos's loader alone

// For the calls in which a driver may start, and read its variables.
void while_starting(EnvironmentChanges changes, const std::function<void()>& work) {
  static std::mutex one_at_a_time;
  static const std::filesystem::path substitute = pocl_folder().substitute;
  if (!substitute.empty()) changes[kPoclFolderVariable] = substitute;
  if (changes.empty()) return work();
  const std::scoped_lock lock(one_at_a_time);
  with_variables(changes, work);
}

void start_with(const std::string& vendors, const std::optional<std::string>& filenames) {
  while_starting({{kVendors, vendors}, {kFilenames, filenames}}, [] {
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);
  });
}

bool start_with_folder(const std::vector<std::string>& libraries) {
  try {
    const TemporaryFolder folder;
    for (std::size_t i = 0; i < libraries.size(); ++i) {
      replace_file(folder.path() / fmt::format("{}.icd", i), libraries[i] + "\n", Durable::No);
    }
    start_with(folder.path(), std::nullopt);
    return true;
  } catch (const Error&) {
    return false;
  }
}

template <class Handle, class List>
std::vector<Handle> handles_from(List list, cl_int none, const char* action) {
  constexpr cl_uint kMostHandles = 4096;
  cl_uint count = 0;
  cl_int status = CL_SUCCESS;
  while_starting({}, [&] { status = list(0, nullptr, &count); });
  if (status == none) return {};
  check_status(status, action);
  if (count > kMostHandles) throw Error(fmt::format("{} gave a malformed count of {}", action, count));
  std::vector<Handle> handles(count);
  if (count > 0) check_status(list(count, handles.data(), nullptr), action);
  std::erase(handles, nullptr);
  return handles;
}

void* entry_of(const std::string& library, const char* name) {
  const auto find =
      reinterpret_cast<void* (*)(const char*)>(load_symbol(library, "clGetExtensionFunctionAddress"));
  void* entry = find == nullptr ? nullptr : find(name);
  return entry != nullptr ? entry : load_symbol(library, name);
}

// Under cl_khr_icd 2.0 a loader calls through a table of its own, which it hands to each platform on its
// list. A platform that came later has none, so it gets the table that its driver keeps for older loaders.
void give_dispatch_data(cl_platform_id platform, const std::string& library) {
  constexpr std::uintptr_t kIcd2Tag = sizeof(void*) == 8 ? 0x4F50454E434C3331 : 0x434C3331;
  struct Head {
    std::uintptr_t* table;  // clGetPlatformIDs, clGetPlatformInfo, ...
    void* dispatch_data;
  } const& head = *reinterpret_cast<const Head*>(platform);
  if (head.table[0] != kIcd2Tag || head.dispatch_data != nullptr) return;
  const auto set = reinterpret_cast<cl_int (*)(cl_platform_id, void*)>(
      entry_of(library, "clIcdSetPlatformDispatchDataKHR"));
  if (head.table[1] == 0 || set == nullptr || set(platform, head.table) != CL_SUCCESS) {
    throw Error(
        fmt::format("{} works only through an ICD loader of version 2.0 that knew it from the start. If "
                    "it was installed meanwhile, start clscope again",
                    library));
  }
}

}  // namespace

LoaderVariables loader_variables() {
  return {environment_variable(kVendors).value_or(""), environment_variable(kFilenames).value_or("")};
}

void start_icd_loader(const std::vector<std::string>& libraries) {
  static std::once_flag started;
  std::call_once(started, [&] {
    if (libraries.size() == 1 || !start_with_folder(libraries))
      start_with(libraries.front(), libraries.front());
  });
}

std::vector<cl_platform_id> platforms_of(const std::string& library) {
  using ListPlatforms = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);
  constexpr const char* kEntry = "clIcdGetPlatformIDsKHR";
  void* entry = entry_of(library, kEntry);
  if (entry == nullptr) throw Error(fmt::format("{} is not an OpenCL driver: it has no {}", library, kEntry));
  auto platforms = handles_from<cl_platform_id>(reinterpret_cast<ListPlatforms>(entry),
                                                CL_PLATFORM_NOT_FOUND_KHR, "listing the platforms");
  for (cl_platform_id platform : platforms) give_dispatch_data(platform, library);
  return platforms;
}

std::vector<cl_device_id> devices_of(cl_platform_id platform) {
  const auto list = [&](cl_uint room, cl_device_id* devices, cl_uint* count) {
    return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, devices, count);
  };
  return handles_from<cl_device_id>(list, CL_DEVICE_NOT_FOUND, "listing the devices");
}

cl::Device open_device(const DeviceAddress& address) {
  if (address.library.empty())
    throw Error("a device from a report is not on this machine, so it cannot be used");
  start_icd_loader({address.library});
  const std::vector<cl_platform_id> platforms = platforms_of(address.library);
  if (address.platform < platforms.size()) {
    const std::vector<cl_device_id> devices =
        with_lost_devices(platforms[address.platform], devices_of(platforms[address.platform]));
    if (address.device < devices.size()) return note_opened(cl::Device(devices[address.device]), address);
  }
  throw Error(fmt::format("{} no longer offers this device", address.library));
}

}  // namespace clscope
