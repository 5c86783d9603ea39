// A capture in Chrome's trace format, which Perfetto opens.
#pragma once

#include "engine/capture/capture.h"

namespace clscope::capture {

// Whole or not at all. Throws Error or Cancelled.
void write_chrome_trace(const Capture& capture, const std::filesystem::path& path,
                        const Progress& progress = {});

}  // namespace clscope::capture
