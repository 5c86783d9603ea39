// Devices, and contexts, which get a printf callback where their device has cl_arm_printf.
#pragma once

#include "app/recorder/objects.h"

namespace clscope::recorder {

// Its id in the capture.
Id device_id(cl_device_id device);

using ContextNotify = void (*)(const char*, const void*, std::size_t, void*);

cl_int list_devices(Call& call, CLSCOPE_REAL(clGetDeviceIDs) real, cl_platform_id platform,
                    cl_device_type type, cl_uint room, cl_device_id* devices, cl_uint* count);
cl_context create_context(Call& call, CLSCOPE_REAL(clCreateContext) real,
                          const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          ContextNotify notify, void* user, cl_int* status);
cl_context create_context_from_type(Call& call, CLSCOPE_REAL(clCreateContextFromType) real,
                                    const cl_context_properties* properties, cl_device_type type,
                                    ContextNotify notify, void* user, cl_int* status);
cl_int release_context(Call& call, CLSCOPE_REAL(clReleaseContext) real, cl_context context);
cl_int context_info(Call& call, CLSCOPE_REAL(clGetContextInfo) real, cl_context context, cl_uint name,
                    std::size_t room, void* value, std::size_t* needed);

}  // namespace clscope::recorder
