// What a copy of the test driver presents and how it misbehaves, read from the file "<its own path>.txt".
//
// One statement a line. `platform` and `device` each begin a new one, which the lines after them describe.
//   platform NAME | device NAME
//   vendor TEXT | version TEXT | driver_version TEXT | extensions TEXT (added to the default ones)
//   type gpu|cpu|accelerator | vendor_id N | units N | clock MHZ | memory BYTES | capability MAJOR MINOR
//   text CODE TEXT | u32 CODE N... | u64 CODE N... | bytes CODE HEX | names CODE WORD...
//   error CODE STATUS | size CODE N
// The last rows answer any query by its code; `size` makes the driver announce that size instead of the true
// one. A device's other queries, and all its work, go to PoCL. Faults of the whole driver:
//   crash STAGE | hang STAGE   at load, devices, properties, context or build
//   delay MILLISECONDS         before it lists its devices
//   icd2                       it follows cl_khr_icd 2.0, and crashes as a loader would without dispatch data
// Faults of one device:
//   refuse_context             clCreateContext fails
//   refuse_allocations_above BYTES | refuse_allocations_while FILE (exists)
//   lose_after LAUNCHES | lose_while FILE (exists)      launches, transfers and clFinish then fail
//   crash_while FILE (exists)  in a launch
// Habits of real drivers, for one device. One whose version is "OpenCL 1.1" refuses -cl-kernel-arg-info.
//   refuse_null_buffers        as a kernel's argument
//   kernel_group_limit N       CL_KERNEL_WORK_GROUP_SIZE of every kernel; a launch with more fails
//   count_allocations          buffers fail beyond its memory, and those on a host pointer count too
//   watchdog ROWS              the device is lost in a query's launch over more rows
//   flush_denormals            of floats
//   source_name NAME           what build logs call the source
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <atomic>
#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace clscope::test_driver {

struct Answer {
  std::string bytes;
  cl_int status = CL_SUCCESS;
  std::optional<std::size_t> announced_size;
};

// The ICD loader finds the functions through the first member of every handle.
struct Object {
  const cl_icd_dispatch* dispatch = nullptr;
  void* dispatch_data = nullptr;
  std::map<cl_uint, Answer> answers;
};

struct Device {
  Object object;
  cl_platform_id platform = nullptr;
  std::string added_extensions;
  bool refuses_context = false;
  std::uint64_t largest_allocation = UINT64_MAX;
  std::string allocation_trigger;
  std::int64_t launches_left = INT64_MAX;
  std::string loss_trigger;
  std::string crash_trigger;
  bool refuses_null_buffers = false;
  std::size_t kernel_group_limit = SIZE_MAX;
  bool counts_allocations = false;
  std::atomic<std::uint64_t> allocated = 0;
  std::uint64_t watchdog_rows = UINT64_MAX;
  bool flushes_denormals = false;
  std::string source_name;

  cl_device_id handle() { return reinterpret_cast<cl_device_id>(this); }
  static Device& of(cl_device_id handle) { return *reinterpret_cast<Device*>(handle); }
};

struct Platform {
  Object object;
  std::list<Device> devices;

  cl_platform_id handle() { return reinterpret_cast<cl_platform_id>(this); }
  static Platform& of(cl_platform_id handle) { return *reinterpret_cast<Platform*>(handle); }
};

struct Description {
  std::list<Platform> platforms;
  std::string crash_stage;
  std::string hang_stage;
  int delay_ms = 0;
  bool is_icd2 = false;
};

Description& description();

// Crashes or hangs, if the description says so for this stage.
void reach(std::string_view stage);

void crash();

// The usual protocol of the clGet...Info functions.
cl_int give(const Answer& answer, std::size_t room, void* value, std::size_t* needed);

template <class T>
std::string bytes_of(T value) {
  return {reinterpret_cast<const char*>(&value),
          sizeof(T)};  // NOLINT(bugprone-sizeof-expression): handles too
}

}  // namespace clscope::test_driver
