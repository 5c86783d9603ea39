// Puts the arguments on the device, launches the kernel, and brings back outputs, times and overruns.
#pragma once

#include <functional>

#include "engine/launch/kernel_messages.h"

namespace clscope {

using BeforeLaunch = std::function<void(const std::vector<std::uint64_t>& addresses)>;

RunReply run_on_device(const Context& context, ProgramCache& cache, const Program& program,
                       const RunOrder& order, const std::vector<Argument>& arguments,
                       const BeforeLaunch& before_launch);

}  // namespace clscope
