// What the ICD loader sees of the test driver: its platforms and their devices.
#include <unistd.h>

#include <cstring>
#include <utility>

#include "tests/driver/description.h"
#include "tests/driver/forwarding.h"

namespace clscope::test_driver {
namespace {

cl_int platform_info(cl_platform_id platform, cl_uint code, std::size_t room, void* value,
                     std::size_t* needed) {
  const std::map<cl_uint, Answer>& answers = Platform::of(platform).object.answers;
  return answers.contains(code) ? give(answers.at(code), room, value, needed) : CL_INVALID_VALUE;
}

cl_int device_info(cl_device_id handle, cl_uint code, std::size_t room, void* value, std::size_t* needed) {
  reach("properties");
  const Device& device = Device::of(handle);
  if (device.object.answers.contains(code)) return give(device.object.answers.at(code), room, value, needed);
  if (code == CL_DEVICE_PLATFORM) return give({bytes_of(device.platform)}, room, value, needed);
  if (code != CL_DEVICE_EXTENSIONS)
    return pocl().call.clGetDeviceInfo(pocl().device, code, room, value, needed);
  std::string extensions(1 << 14, '\0');
  pocl().call.clGetDeviceInfo(pocl().device, code, extensions.size(), extensions.data(), nullptr);
  extensions.resize(extensions.find('\0'));
  return give({extensions + device.added_extensions + '\0'}, room, value, needed);
}

cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                    cl_uint* count) {
  reach("devices");
  usleep(static_cast<useconds_t>(std::exchange(description().delay_ms, 0)) * 1000);
  cl_uint found = 0;
  for (Device& device : Platform::of(platform).devices) {
    cl_device_type own = 0;
    device_info(device.handle(), CL_DEVICE_TYPE, sizeof own, &own, nullptr);
    if (type != CL_DEVICE_TYPE_ALL && (type & (own | CL_DEVICE_TYPE_DEFAULT)) == 0) continue;
    if (devices != nullptr && found < room) devices[found] = device.handle();
    ++found;
  }
  if (count != nullptr) *count = found;
  return found == 0 ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
}

const cl_icd_dispatch* device_table() {
  static const cl_icd_dispatch table = [] {
    cl_icd_dispatch calls{};
    calls.clGetPlatformInfo = platform_info;
    calls.clGetDeviceIDs = list_devices;
    calls.clGetDeviceInfo = device_info;
    calls.clRetainDevice = calls.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    calls.clCreateContext = create_context;
    calls.clCreateContextFromType = [](auto, auto, auto, auto, cl_int* status) -> cl_context {
      if (status != nullptr) *status = CL_DEVICE_NOT_FOUND;
      return nullptr;
    };
    calls.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char*) -> void* {
      return nullptr;
    };
    if (description().is_icd2) {
      constexpr std::uint64_t kTag = 0x4F50454E434C3331;
      std::memcpy(&calls.clGetPlatformIDs, &kTag, sizeof(void*));
      std::memcpy(&calls.clUnloadCompiler, &kTag, sizeof(void*));
    }
    return calls;
  }();
  return &table;
}

cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  cl_uint found = 0;
  for (Platform& platform : description().platforms) {
    platform.object.dispatch = device_table();
    for (Device& device : platform.devices) device.object.dispatch = device_table();
    if (platforms != nullptr && found < room) platforms[found] = platform.handle();
    ++found;
  }
  if (count != nullptr) *count = found;
  return found == 0 ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

cl_int set_dispatch_data(cl_platform_id handle, void* data) {
  Platform& platform = Platform::of(handle);
  platform.object.dispatch_data = data;
  for (Device& device : platform.devices) device.object.dispatch_data = data;
  return CL_SUCCESS;
}

void* function_for_platform(cl_platform_id /*platform*/, const char* name) {
  const cl_icd_dispatch& calls = *device_table();
  const std::map<std::string_view, void*> functions{
      {"clGetPlatformInfo", reinterpret_cast<void*>(calls.clGetPlatformInfo)},
      {"clGetDeviceIDs", reinterpret_cast<void*>(calls.clGetDeviceIDs)},
      {"clGetDeviceInfo", reinterpret_cast<void*>(calls.clGetDeviceInfo)},
      {"clRetainDevice", reinterpret_cast<void*>(calls.clRetainDevice)},
      {"clReleaseDevice", reinterpret_cast<void*>(calls.clReleaseDevice)},
      {"clCreateContext", reinterpret_cast<void*>(calls.clCreateContext)}};
  return functions.contains(name) ? functions.at(name) : nullptr;
}

[[gnu::constructor]] void on_load() { reach("load"); }

}  // namespace
}  // namespace clscope::test_driver

// NOLINTNEXTLINE(readability-identifier-naming): the name that the ICD loader looks for
extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* func_name) {
  using namespace clscope::test_driver;
  if (std::strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0) return reinterpret_cast<void*>(list_platforms);
  if (std::strcmp(func_name, "clGetPlatformInfo") == 0) return reinterpret_cast<void*>(platform_info);
  if (std::strcmp(func_name, "clIcdSetPlatformDispatchDataKHR") == 0)
    return reinterpret_cast<void*>(set_dispatch_data);
  if (std::strcmp(func_name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
    return reinterpret_cast<void*>(function_for_platform);
  return nullptr;
}
