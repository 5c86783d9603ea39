// A device, a queue and a kernel for the small programs that the tests record.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

namespace clscope::guest {

inline constexpr std::size_t kItems = 4096;
inline constexpr std::size_t kBytes = kItems * sizeof(cl_int);
inline constexpr const char* kSource = R"(
kernel void add(global const int* in, global int* out, int amount) {
  out[get_global_id(0)] = in[get_global_id(0)] + amount;
}
kernel void bump(global int* values) { ++values[get_global_id(0)]; }
kernel void crash(global int* values, long far) { values[far + get_global_id(0)] = 1; }
)";

// Each takes the number that follows its name on the command line.
using Scenarios = std::map<std::string, void (*)(int)>;
void add_finding_scenarios(Scenarios& scenarios);
void add_process_scenarios(Scenarios& scenarios);
void add_feature_scenarios(Scenarios& scenarios);
void add_question_scenarios(Scenarios& scenarios);

inline void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "unexpected status %d\n", status);
  std::exit(70);
}

inline cl_device_id first_device() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  return device;
}

template <class... T>
void set_arguments(cl_kernel kernel, const T&... values) {
  cl_uint index = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is passed by its own size
  (check(clSetKernelArg(kernel, index++, sizeof(T), &values)), ...);
}

// `in` holds 0, 1, 2, … and `out` zeros; `add` is set to add 7.
struct Rig {
  explicit Rig(cl_command_queue_properties flags = 0, const cl_context_properties* properties = nullptr)
      : context(clCreateContext(properties, 1, &device, nullptr, nullptr, nullptr)),
        queue(clCreateCommandQueue(context, device, flags, nullptr)) {
    out = buffer();
    for (std::size_t index = 0; index < kItems; ++index) host[index] = static_cast<cl_int>(index);
    in = buffer();
    set_arguments(add, in, out, 7);
  }
  ~Rig() {
    clFinish(queue);
    clReleaseKernel(add);
    clReleaseProgram(program);
    for (cl_mem memory : {in, out}) clReleaseMemObject(memory);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
  }
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  cl_program unbuilt(const char* source) const {
    return clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  }
  cl_program build(const char* source, const char* options = "") const {
    cl_program built = unbuilt(source);
    check(clBuildProgram(built, 0, nullptr, options, nullptr, nullptr));
    return built;
  }
  cl_mem buffer(cl_mem_flags flags = 0) {
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, kBytes, host.data(), nullptr);
  }
  void launch(cl_kernel kernel, std::size_t global = kItems, std::size_t local = 64, cl_event* done = nullptr,
              const std::vector<cl_event>& waits = {}) const {
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, local == 0 ? nullptr : &local,
                                 static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(),
                                 done));
  }
  void upload(cl_mem memory) {
    check(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, kBytes, host.data(), 0, nullptr, nullptr));
  }
  long sum(cl_mem memory) const {
    std::vector<cl_int> values(kItems);
    check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, kBytes, values.data(), 0, nullptr, nullptr));
    long total = 0;
    for (const cl_int value : values) total += value;
    return total;
  }
  void print_sum(cl_mem memory) const { std::printf("sum %ld\n", sum(memory)); }

  std::vector<cl_int> host = std::vector<cl_int>(kItems);
  cl_device_id device = first_device();
  cl_context context;
  cl_command_queue queue;
  cl_program program = build(kSource);
  cl_kernel add = clCreateKernel(program, "add", nullptr);
  cl_mem in = nullptr, out = nullptr;
};

}  // namespace clscope::guest
