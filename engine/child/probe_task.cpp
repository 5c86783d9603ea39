#include "engine/child/probe_task.h"

#include <functional>

#include "engine/child/device_memory.h"
#include "engine/devices/drivers/icd_loader.h"
#include "engine/devices/drivers/probe_messages.h"
#include "engine/devices/properties/property_query.h"
#include "engine/opencl/handles.h"
#include "engine/system/process/messages.h"

namespace clscope {
namespace {

DeviceVerdict verdict_on(cl_device_id device) {
  cl_int status = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  if (context == nullptr) return {"creating a context failed with " + status_name(status)};
  DeviceVerdict verdict;
  cl_bool has_images = CL_FALSE;
  clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, nullptr);
  for (const auto& [name, type] : {std::pair("CL_MEM_OBJECT_IMAGE1D", ImageType::Line),
                                   {"CL_MEM_OBJECT_IMAGE2D", ImageType::Flat},
                                   {"CL_MEM_OBJECT_IMAGE3D", ImageType::Volume}}) {
    const std::string formats =
        has_images == CL_TRUE ? image_formats_of(context, type, CL_MEM_READ_ONLY) : "";
    if (!formats.empty()) verdict.properties.push_back({name, formats});
  }
  clReleaseContext(context);
  return verdict;
}

void probe(ParentLink& parent) {
  const std::string library = expect<ProbeOrder>(parent.receive()).library;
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
  parent.send(encode(ProbedPlatforms{platforms}));
  for (cl_device_id device : devices) parent.send(encode(verdict_on(device)));
}

}  // namespace

ChildTask probe_task() { return {kProbeTask, probe}; }

}  // namespace clscope
