// Puts the arguments on the device, launches the kernel, and brings back outputs, times and overruns.
#pragma once

#include <functional>

#include "engine/workbench/child/protocol.h"

namespace clscope {

RunReply run_on_device(const Context& context, const Program& program, const RunOrder& order,
                       const std::vector<Argument>& arguments, const std::function<void()>& before_launch);

}  // namespace clscope
