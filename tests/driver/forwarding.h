// Lets the test driver's devices do real work, on PoCL.
//
// Contexts, queues, programs and kernels are PoCL's own objects with the test driver's function table put in,
// so that their calls can swap the device's handle, or fail.
#pragma once

#include "tests/driver/description.h"

namespace clscope::test_driver {

struct Pocl {
  cl_device_id device;
  const cl_icd_dispatch& call;
};

// Loads PoCL at the first call.
const Pocl& pocl();

cl_context create_context(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          void (*notify)(const char*, const void*, std::size_t, void*), void* user,
                          cl_int* status);

}  // namespace clscope::test_driver
