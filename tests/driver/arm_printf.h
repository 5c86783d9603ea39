// cl_arm_printf for the test driver's devices that list it ("extensions cl_arm_printf").
//
// PoCL runs the kernel with its output diverted. The text then goes to the context's callback as awkwardly
// as the extension allows: on another thread, in pieces that cut lines and characters, with no NUL after
// them, and cut off at the buffer's size. Without a callback it is discarded.
#pragma once

#include <functional>

#include "tests/driver/description.h"

namespace clscope::test_driver {

struct PrintfSetup {
  bool listed = false;
  void (*callback)(const char* buffer, std::size_t length, std::size_t complete, void* user) = nullptr;
  std::size_t buffer_bytes = std::size_t{1} << 20;
  void* user = nullptr;
};

// Nothing where the properties are to be refused, as real drivers without the extension do.
std::optional<PrintfSetup> read_printf_setup(const Device& device, const cl_context_properties* properties,
                                             void* user);

void remember_printf_setup(cl_context context, const PrintfSetup& setup);

// Calls `launch`. Where the queue's device has the extension, waits for the kernel and delivers its text.
cl_int launch_with_printf(cl_command_queue queue, const std::function<cl_int()>& launch);

}  // namespace clscope::test_driver
