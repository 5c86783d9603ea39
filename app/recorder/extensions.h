// Extensions' functions, which programs call through pointers that bypass the dispatch table.
#pragma once

#include "app/recorder/call.h"

namespace clscope::recorder {

// A function that records the call by name and passes it on to `real`, which may be null.
void* recording_extension(const Driver* driver, const char* name, void* real);

void* find_extension(Call& call, CLSCOPE_REAL(clGetExtensionFunctionAddress) real, const char* name);
void* find_platform_extension(Call& call, CLSCOPE_REAL(clGetExtensionFunctionAddressForPlatform) real,
                              cl_platform_id platform, const char* name);

}  // namespace clscope::recorder
