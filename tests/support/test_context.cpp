#include "tests/support/test_context.h"

#include "engine/devices/device_directory.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/paths.h"

namespace clscope::test {

const DeviceInfo& test_device() {
  // A loaded machine can keep a healthy driver waiting for longer than the usual limit.
  static const DeviceInfo device = DeviceDirectory({.time_limit = std::chrono::minutes(5)})
                                       .select({environment_variable("CLSCOPE_TEST_DEVICE").value_or("")})
                                       .front();
  return device;
}

const Context& test_context() {
  // Never destroyed: by then the driver may have shut down.
  static const Context* const context = new Context(open_device(test_device().address));
  return *context;
}

}  // namespace clscope::test
