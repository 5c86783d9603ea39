// The device on which tests run their kernels: the default one, or the one that $CLSCOPE_TEST_DEVICE names.
#pragma once

#include "engine/devices/device_info.h"

namespace clscope {
class Context;
}

namespace clscope::test {

const DeviceInfo& test_device();

// One context on that device, shared by all the tests of a program.
const Context& test_context();

}  // namespace clscope::test
