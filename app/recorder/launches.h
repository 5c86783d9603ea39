// Launches of kernels.
#pragma once

#include "app/recorder/call.h"

namespace clscope::recorder {

cl_int launch_range(Call& call, CLSCOPE_REAL(clEnqueueNDRangeKernel) real, cl_command_queue queue,
                    cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                    const std::size_t* global, const std::size_t* local, cl_uint count, const cl_event* waits,
                    cl_event* event);
cl_int launch_task(Call& call, CLSCOPE_REAL(clEnqueueTask) real, cl_command_queue queue, cl_kernel kernel,
                   cl_uint count, const cl_event* waits, cl_event* event);

}  // namespace clscope::recorder
