// Records what kernels print, and nothing that the program prints.
#pragma once

#include <string>
#include <string_view>

#include "app/recorder/drivers.h"

namespace clscope::recorder {

// Most drivers write a kernel's text to standard output themselves. The recorder stands in for the C
// library's output functions in the driver's own libraries alone: those whose names start like this one's.
void watch_printing_of(const std::string& driver_file);
// Some drivers load further libraries with their first context.
void watch_new_libraries();

// Whether this driver is known to print in a way that is seen.
bool is_printing_seen(cl_device_id device);

// A callback for cl_arm_printf that records the text and passes it on to `users`, which may be null.
// Gives `users` itself where there are too many distinct ones.
using PrintfCallback = void (*)(const char* text, std::size_t length, std::size_t complete, void* user);
PrintfCallback recording_callback(PrintfCallback users);

}  // namespace clscope::recorder
