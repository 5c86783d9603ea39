// The drivers behind the recorder. It writes its own functions into each driver's dispatch table, so the
// program keeps the driver's very handles, and drivers that check a handle's table, as Mesa's do, are
// content.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include <array>
#include <atomic>
#include <string>
#include <vector>

namespace clscope::recorder {

struct Driver {
  std::atomic<const cl_icd_dispatch*> table = nullptr;  // which every one of its handles starts with
  cl_icd_dispatch real{};                               // what that table held
};

inline constexpr std::size_t kMostDrivers = 12;
extern constinit std::array<Driver, kMostDrivers> drivers;

// The functions that a valid handle's driver has. A table that is new to the recorder is taken over.
const cl_icd_dispatch& driver_of(const void* handle);

// Fills `drivers[slot].real` from the table, and points the table's first `bytes` at the recorder.
void take_over_table(std::size_t slot, cl_icd_dispatch& table, std::size_t bytes);

// Loads the drivers that the program's loader would have, once. `loader` is an address in that loader.
struct LoadedDrivers {
  std::vector<cl_platform_id> platforms;
  std::vector<void* (*)(const char*)> extension_finders;
};
const LoadedDrivers& load_drivers(const void* loader, bool sorted);

// The value of a query of fixed size, or zero. query<cl_uint>(real.clGetKernelInfo, kernel,
// CL_KERNEL_NUM_ARGS)
template <class T>
T query(auto function, auto... arguments) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  if (function == nullptr || function(arguments..., sizeof value, &value, nullptr) != CL_SUCCESS) return {};
  return value;
}

// The same for a text.
std::string query_text(auto function, auto... arguments) {
  std::size_t bytes = 0;
  if (function == nullptr || function(arguments..., 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::string text(bytes, '\0');
  if (bytes == 0 || function(arguments..., bytes, text.data(), nullptr) != CL_SUCCESS) return {};
  return text.c_str();  // NOLINT(readability-redundant-string-cstr): up to the terminator
}

// Answers a query of the program's as a driver would.
cl_int answer(const void* bytes, std::size_t size, std::size_t room, void* value, std::size_t* needed);

}  // namespace clscope::recorder
