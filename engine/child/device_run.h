// Puts a recording's buffers on the device, launches its steps, and brings back outputs, times and overruns.
#pragma once

#include <functional>

#include "engine/child/user_program.h"
#include "engine/launch/kernel_messages.h"

namespace clscope {

// Throws OrderRefused, or any other Error after which the device is not to be trusted.
RunReply run_on_device(const Context& context, ProgramCache& cache, const std::vector<UserProgram>& programs,
                       const RunOrder& order, const std::function<void(std::size_t step)>& before_step);

// OpenCL has no query for it, so a kernel is asked.
Extent group_chosen_by_driver(const Context& context, ProgramCache& cache, const Extent& global);

}  // namespace clscope
