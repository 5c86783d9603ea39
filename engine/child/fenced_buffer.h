// A buffer of a CPU device with nothing around it, so that an access far beside it is a crash.
#pragma once

#include <optional>

#include "engine/opencl/handles.h"

namespace clscope {

// A stray write beyond the canaries would otherwise change the driver's memory or another buffer unseen.
// `bytes` is a multiple of the page size. Nothing where the device has memory of its own, or the address
// space is short.
std::optional<Buffer> fenced_buffer(const Context& context, std::size_t bytes);

}  // namespace clscope
