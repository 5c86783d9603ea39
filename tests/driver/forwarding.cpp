#include "tests/driver/forwarding.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstring>
#include <mutex>

#include "tests/driver/arm_printf.h"

namespace clscope::test_driver {
namespace {

std::mutex state_mutex;

std::map<const void*, Device*>& owners() {
  static auto* const by_handle = new std::map<const void*, Device*>;  // outlives every handle
  return *by_handle;
}

std::map<cl_mem, int>& further_references() {
  static auto* const by_buffer = new std::map<cl_mem, int>;
  return *by_buffer;
}

Device& owner_of(const void* handle) {
  const std::scoped_lock lock(state_mutex);
  return *owners().at(handle);
}

const cl_icd_dispatch& forwarding_table();

template <class Handle>
Handle adopt(Handle handle, Device& device) {
  if (handle == nullptr) return nullptr;
  *reinterpret_cast<const cl_icd_dispatch**>(handle) = &forwarding_table();
  const std::scoped_lock lock(state_mutex);
  owners()[handle] = &device;
  return handle;
}

std::nullptr_t refuse(cl_int* status, cl_int cause) {
  if (status != nullptr) *status = cause;
  return nullptr;
}

bool exists(const std::string& trigger) { return access(trigger.c_str(), F_OK) == 0; }

bool is_lost(cl_command_queue queue, int launches) {
  Device& device = owner_of(queue);
  const std::scoped_lock lock(state_mutex);
  device.launches_left -= launches;
  return device.launches_left < 0 || exists(device.loss_trigger);
}

// A call on a queue, which fails once the device is lost. Work in flight ends first, as it may write host
// memory.
template <auto kFunction, int kLaunches = 0, class... Rest>
cl_int unless_lost(cl_command_queue queue, Rest... rest) {
  if (!is_lost(queue, kLaunches)) return (pocl().call.*kFunction)(queue, rest...);
  pocl().call.clFinish(queue);
  return CL_OUT_OF_RESOURCES;
}

template <auto kFunction, class Parent, class... Rest>
auto create(Parent parent, Rest... rest) {
  return adopt((pocl().call.*kFunction)(parent, rest...), owner_of(parent));
}

template <auto kFunction, class... Rest>
cl_command_queue create_queue(cl_context context, cl_device_id /*device*/, Rest... rest) {
  return create<kFunction>(context, pocl().device, rest...);
}

// A query of which one code gives the device.
template <auto kFunction, cl_uint kDeviceCode, class Handle>
cl_int info(Handle handle, cl_uint code, std::size_t room, void* value, std::size_t* needed) {
  if (code == kDeviceCode) return give({bytes_of(owner_of(handle).handle())}, room, value, needed);
  return (pocl().call.*kFunction)(handle, code, room, value, needed);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host, cl_int* status) {
  Device& device = owner_of(context);
  cl_ulong memory = UINT64_MAX;
  if (device.counts_allocations)
    give(device.object.answers.at(CL_DEVICE_GLOBAL_MEM_SIZE), sizeof memory, &memory, nullptr);
  if (bytes > device.largest_allocation || exists(device.allocation_trigger) ||
      device.allocated + bytes > memory)
    return refuse(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  cl_mem buffer = pocl().call.clCreateBuffer(context, flags, bytes, host, status);
  if (buffer == nullptr || !device.counts_allocations) return buffer;
  device.allocated += bytes;
  return adopt(buffer, device);
}

// For buffers that are counted. The last release by the program counts, whatever PoCL still holds.
cl_int release_buffer(cl_mem buffer) {
  std::size_t bytes = 0;
  pocl().call.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
  Device& device = owner_of(buffer);
  if (const std::scoped_lock lock(state_mutex); --further_references()[buffer] < 0) {
    further_references().erase(buffer);
    device.allocated -= bytes;
  }
  return pocl().call.clReleaseMemObject(buffer);
}

cl_int retain_buffer(cl_mem buffer) {
  const std::scoped_lock lock(state_mutex);
  ++further_references()[buffer];
  return pocl().call.clRetainMemObject(buffer);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value) {
  Device& device = owner_of(kernel);
  if (device.refuses_null_buffers && bytes == sizeof(cl_mem) && value != nullptr &&
      *static_cast<const cl_mem*>(value) == nullptr) {
    return CL_INVALID_MEM_OBJECT;
  }
  // A query kernel's first argument starts with its number of rows.
  if (index == 0 && bytes == sizeof(cl_uint4) && value != nullptr &&
      static_cast<const cl_uint4*>(value)->s[0] > device.watchdog_rows) {
    const std::scoped_lock lock(state_mutex);
    device.launches_left = 0;
  }
  return pocl().call.clSetKernelArg(kernel, index, bytes, value);
}

cl_int kernel_group_info(cl_kernel kernel, cl_device_id /*device*/, cl_uint code, std::size_t room,
                         void* value, std::size_t* needed) {
  const std::size_t limit = owner_of(kernel).kernel_group_limit;
  if (code == CL_KERNEL_WORK_GROUP_SIZE && limit != SIZE_MAX)
    return give({bytes_of(limit)}, room, value, needed);
  return pocl().call.clGetKernelWorkGroupInfo(kernel, pocl().device, code, room, value, needed);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
              const std::size_t* global, const std::size_t* local, cl_uint waits, const cl_event* events,
              cl_event* event) {
  if (exists(owner_of(queue).crash_trigger)) crash();
  std::size_t group = 1;
  for (cl_uint axis = 0; local != nullptr && axis < dimensions; ++axis) group *= local[axis];
  if (group > owner_of(queue).kernel_group_limit) return CL_INVALID_WORK_GROUP_SIZE;
  return launch_with_printf(queue, [&] {
    return unless_lost<&cl_icd_dispatch::clEnqueueNDRangeKernel, 1>(queue, kernel, dimensions, offset, global,
                                                                    local, waits, events, event);
  });
}

cl_int build_info(cl_program program, cl_device_id /*device*/, cl_uint code, std::size_t room, void* value,
                  std::size_t* needed) {
  const std::string& name = owner_of(program).source_name;
  if (code != CL_PROGRAM_BUILD_LOG || name.empty())
    return pocl().call.clGetProgramBuildInfo(program, pocl().device, code, room, value, needed);
  std::string log(1 << 16, '\0');
  pocl().call.clGetProgramBuildInfo(program, pocl().device, code, log.size(), log.data(), nullptr);
  log.resize(log.find('\0') + 1);
  // "error: /folder/tempfile_X.cl:3:5: text" becomes "NAME:3:5: error: text".
  if (const std::size_t end = log.find(".cl:"); log.starts_with("error: ") && end != std::string::npos)
    log.insert(log.find(' ', end), " error:").replace(0, end + 3, name);
  return give({log}, room, value, needed);
}

cl_program create_from_binary(cl_context context, cl_uint /*count*/, const cl_device_id* /*devices*/,
                              const std::size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                              cl_int* status) {
  return create<&cl_icd_dispatch::clCreateProgramWithBinary>(context, 1U, &pocl().device, sizes, binaries,
                                                             statuses, status);
}

cl_int build(cl_program program, cl_uint /*count*/, const cl_device_id* /*devices*/, const char* options,
             void (*notify)(cl_program, void*), void* user) {
  reach("build");
  const Device& device = owner_of(program);
  std::string all = options == nullptr ? "" : options;
  const auto version = device.object.answers.find(CL_DEVICE_VERSION);
  if (version != device.object.answers.end() && version->second.bytes.starts_with("OpenCL 1.1") &&
      all.find("-cl-kernel-arg-info") != std::string::npos) {
    return CL_INVALID_BUILD_OPTIONS;
  }
  if (device.flushes_denormals) all += " -cl-denorms-are-zero";
  return pocl().call.clBuildProgram(program, 1, &pocl().device, all.c_str(), notify, user);
}

cl_int create_all_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_uint made = 0;
  const cl_int status = pocl().call.clCreateKernelsInProgram(program, room, kernels, &made);
  for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < made; ++i)
    adopt(kernels[i], owner_of(program));
  if (count != nullptr) *count = made;
  return status;
}

const cl_icd_dispatch& forwarding_table() {
  static const cl_icd_dispatch table = [] {
    using Table = cl_icd_dispatch;
    Table calls = pocl().call;
    calls.clGetContextInfo = info<&Table::clGetContextInfo, CL_CONTEXT_DEVICES>;
    calls.clGetProgramInfo = info<&Table::clGetProgramInfo, CL_PROGRAM_DEVICES>;
    calls.clGetCommandQueueInfo = info<&Table::clGetCommandQueueInfo, CL_QUEUE_DEVICE>;
    calls.clCreateCommandQueue = create_queue<&Table::clCreateCommandQueue>;
    calls.clCreateCommandQueueWithProperties = create_queue<&Table::clCreateCommandQueueWithProperties>;
    calls.clCreateBuffer = create_buffer;
    calls.clCreateProgramWithSource = [](cl_context context, auto... rest) {
      return create<&Table::clCreateProgramWithSource>(context, rest...);
    };
    calls.clCreateProgramWithBinary = create_from_binary;
    calls.clBuildProgram = build;
    calls.clGetProgramBuildInfo = build_info;
    calls.clCreateKernel = [](cl_program program, const char* name, cl_int* status) {
      return create<&Table::clCreateKernel>(program, name, status);
    };
    calls.clCreateKernelsInProgram = create_all_kernels;
    calls.clGetKernelWorkGroupInfo = kernel_group_info;
    calls.clSetKernelArg = set_argument;
    calls.clRetainMemObject = retain_buffer;
    calls.clReleaseMemObject = release_buffer;
    calls.clEnqueueNDRangeKernel = launch;
    calls.clEnqueueReadBuffer = unless_lost<&Table::clEnqueueReadBuffer>;
    calls.clEnqueueWriteBuffer = unless_lost<&Table::clEnqueueWriteBuffer>;
    calls.clEnqueueFillBuffer = unless_lost<&Table::clEnqueueFillBuffer>;
    calls.clFinish = unless_lost<&Table::clFinish>;
    return calls;
  }();
  return table;
}

}  // namespace

const Pocl& pocl() {
  static const Pocl real = [] {
    void* library = dlopen("libpocl.so.2", RTLD_LAZY);
    if (library == nullptr) std::abort();
    const auto find =
        reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
    cl_platform_id platform = nullptr;
    reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr);
    const cl_icd_dispatch& call = **reinterpret_cast<const cl_icd_dispatch**>(platform);
    cl_device_id device = nullptr;
    call.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    return Pocl{device, call};
  }();
  return real;
}

cl_context create_context(const cl_context_properties* properties, cl_uint /*count*/,
                          const cl_device_id* devices,
                          void (*notify)(const char*, const void*, std::size_t, void*), void* user,
                          cl_int* status) {
  reach("context");
  Device& device = Device::of(devices[0]);
  if (description().is_icd2 && device.object.dispatch_data == nullptr) std::abort();
  if (device.refuses_context) return refuse(status, CL_DEVICE_NOT_AVAILABLE);
  const std::optional<PrintfSetup> printing = read_printf_setup(device, properties, user);
  if (!printing) return refuse(status, CL_INVALID_PROPERTY);
  cl_context context = pocl().call.clCreateContext(nullptr, 1, &pocl().device, notify, user, status);
  remember_printf_setup(context, *printing);
  return adopt(context, device);
}

}  // namespace clscope::test_driver
