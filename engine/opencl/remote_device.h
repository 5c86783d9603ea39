// PoCL-Remote never ends the commands of a server that has died, so waiting for them must not block.
#pragma once

#include <functional>

#include "engine/opencl/handles.h"

namespace clscope {

bool is_remote(cl_device_id device);

// False once a remote device's server is gone. It answers at once.
bool is_reachable(cl_device_id device);

// As clWaitForEvents, but throws OpenClError when the command's device is remote and goes away.
cl_int wait_unless_lost(cl_event event);

// Runs a long call into a remote device's driver, such as a build, on a thread of its own. If the device goes
// away, that thread is left behind and OpenClError is thrown, so `call` must own all that it uses.
void call_unless_lost(cl_device_id device, std::function<void()> call);

}  // namespace clscope
