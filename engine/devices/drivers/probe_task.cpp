#include <functional>

#include "engine/devices/drivers/icd_loader.h"
#include "engine/devices/drivers/probe_reply.h"
#include "engine/devices/properties/property_query.h"
#include "engine/opencl/handles.h"
#include "engine/system/packing.h"
#include "engine/system/parent_link.h"

namespace clscope {
namespace {

std::string context_failure(cl_device_id device) {
  cl_int status = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  if (context == nullptr) return "creating a context failed with " + status_name(status);
  clReleaseContext(context);
  return {};
}

}  // namespace

void run_probe_task(ParentLink& parent) {
  const std::string library = parent.receive().body;
  start_icd_loader({library});

  std::vector<ProbedPlatform> platforms;
  std::vector<cl_device_id> devices;
  for (cl_platform_id handle : platforms_of(library)) {
    ProbedPlatform& platform = platforms.emplace_back();
    platform.properties = query_platform_properties(std::bind_front(clGetPlatformInfo, handle));
    try {
      for (cl_device_id device : devices_of(handle)) {
        platform.devices.push_back(query_device_properties(std::bind_front(clGetDeviceInfo, device)));
        devices.push_back(device);
      }
    } catch (const Error& error) {
      platform.failure = error.what();
    }
  }
  parent.send(kPlatformsMessage, pack(platforms));
  for (cl_device_id device : devices) parent.send(kVerdictMessage, context_failure(device));
}

}  // namespace clscope
