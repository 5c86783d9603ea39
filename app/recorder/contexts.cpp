#include "app/recorder/contexts.h"

#include "app/recorder/printing.h"
#include "app/recorder/property_list.h"
#include "app/recorder/queues.h"

namespace clscope::recorder {
namespace {

using Properties = PropertyList<cl_context_properties>;

struct DeviceEntry {
  Id id = 0;
};

// Known only where the recorder has changed its properties.
struct Context {
  Properties users_properties;
};

bool has_printf_callback(cl_device_id device) {
  return device != nullptr &&
         query_text(driver_of(device).clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find("cl_arm_printf") !=
             std::string::npos;
}

cl_context create_with_printing(const cl_context_properties* properties, cl_device_id device, auto create) {
  const Properties users(properties);
  std::shared_ptr<Context> changed;
  cl_context context = nullptr;
  if (has_printf_callback(device)) {
    const auto callback =
        recording_callback(reinterpret_cast<PrintfCallback>(users.value(CL_PRINTF_CALLBACK_ARM)));
    context =
        create(users.with(CL_PRINTF_CALLBACK_ARM, reinterpret_cast<cl_context_properties>(callback)).data());
    if (context != nullptr) changed = std::make_shared<Context>(Context{users});
  }
  if (context == nullptr) context = create(properties);
  if (context == nullptr) return nullptr;
  driver_of(context);
  Objects<Context>::all().add(context, changed);
  watch_new_libraries();
  return context;
}

}  // namespace

Id device_id(cl_device_id device) {
  if (device == nullptr) return 0;
  if (const auto known = Objects<DeviceEntry>::all().find(device)) return known->id;
  const cl_icd_dispatch& real = driver_of(device);
  auto* platform = query<cl_platform_id>(real.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  const Id id = file->new_id();
  write(record::Device{
      id, number_of(device), query_text(real.clGetDeviceInfo, device, CL_DEVICE_NAME),
      platform == nullptr ? ""
                          : query_text(driver_of(platform).clGetPlatformInfo, platform, CL_PLATFORM_NAME),
      query_text(real.clGetDeviceInfo, device, CL_DRIVER_VERSION), is_printing_seen(device)});
  Objects<DeviceEntry>::all().add(device, std::make_shared<DeviceEntry>(DeviceEntry{id}));
  return id;
}

cl_int list_devices(Call& call, CLSCOPE_REAL(clGetDeviceIDs) real, cl_platform_id platform,
                    cl_device_type type, cl_uint room, cl_device_id* devices, cl_uint* count) {
  call.forward(real, platform, type, room, devices, count);
  if (call.succeeded() && devices != nullptr && room > 0 && devices[0] != nullptr) driver_of(devices[0]);
  return call.status;
}

cl_context create_context(Call& call, CLSCOPE_REAL(clCreateContext) real,
                          const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          ContextNotify notify, void* user, cl_int* status) {
  return create_with_printing(properties, count > 0 && devices != nullptr ? devices[0] : nullptr,
                              [&](const cl_context_properties* chosen) {
                                return call.forward(real, chosen, count, devices, notify, user, status);
                              });
}

cl_context create_context_from_type(Call& call, CLSCOPE_REAL(clCreateContextFromType) real,
                                    const cl_context_properties* properties, cl_device_type type,
                                    ContextNotify notify, void* user, cl_int* status) {
  cl_device_id device = nullptr;
  auto* platform = reinterpret_cast<cl_platform_id>(Properties(properties).value(CL_CONTEXT_PLATFORM));
  for (cl_platform_id known : load_drivers(nullptr, false).platforms) {
    const cl_icd_dispatch& driver = driver_of(known);
    if (device == nullptr &&
        (platform == nullptr ? driver.clCreateContextFromType == real : platform == known))
      driver.clGetDeviceIDs(known, type, 1, &device, nullptr);
  }
  return create_with_printing(properties, device, [&](const cl_context_properties* chosen) {
    return call.forward(real, chosen, type, notify, user, status);
  });
}

cl_int release_context(Call& call, CLSCOPE_REAL(clReleaseContext) real, cl_context context) {
  let_go_of_finished_work();
  return call.forward(real, context);
}

cl_int context_info(Call& call, CLSCOPE_REAL(clGetContextInfo) real, cl_context context, cl_uint name,
                    std::size_t room, void* value, std::size_t* needed) {
  if (name == CL_CONTEXT_REFERENCE_COUNT) let_go_of_finished_work();
  if (name == CL_CONTEXT_PROPERTIES) {
    if (const auto changed = Objects<Context>::all().find(context))
      return changed->users_properties.give(call, room, value, needed);
  }
  return call.forward(real, context, name, room, value, needed);
}

}  // namespace clscope::recorder
