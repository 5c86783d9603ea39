#include "engine/devices/drivers/icd_loader.h"

#include <fmt/format.h>

#include <mutex>

#include "engine/devices/device_directory.h"
#include "engine/devices/drivers/opened_devices.h"
#include "engine/opencl/handles.h"
#include "engine/system/file_replacement.h"
#include "engine/system/paths.h"
#include "engine/system/shared_library.h"

namespace clscope {
namespace {

constexpr const char* kVendors = "OCL_ICD_VENDORS";
constexpr const char* kFilenames = "OCL_ICD_FILENAMES";  // read by Khronos's loader alone

void start_with(const std::string& vendors, const std::optional<std::string>& filenames) {
  with_variables({{kVendors, vendors}, {kFilenames, filenames}}, [] {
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
  const cl_int status = list(0, nullptr, &count);
  if (status == none) return {};
  check_status(status, action);
  if (count > kMostHandles) throw Error(fmt::format("{} gave a malformed count of {}", action, count));
  std::vector<Handle> handles(count);
  if (count > 0) check_status(list(count, handles.data(), nullptr), action);
  std::erase(handles, nullptr);
  return handles;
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
  using FindFunction = void* (*)(const char*);
  constexpr const char* kEntry = "clIcdGetPlatformIDsKHR";
  const auto find = reinterpret_cast<FindFunction>(load_symbol(library, "clGetExtensionFunctionAddress"));
  void* entry = find == nullptr ? nullptr : find(kEntry);
  if (entry == nullptr) entry = load_symbol(library, kEntry);
  if (entry == nullptr) throw Error(fmt::format("{} is not an OpenCL driver: it has no {}", library, kEntry));
  return handles_from<cl_platform_id>(reinterpret_cast<ListPlatforms>(entry), CL_PLATFORM_NOT_FOUND_KHR,
                                      "listing the platforms");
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
