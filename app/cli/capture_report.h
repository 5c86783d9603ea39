// Prints what a capture holds, for people or as JSON.
#pragma once

#include <string>

#include "engine/capture/capture.h"

namespace clscope::cli {

// `other` is the capture to compare with, or null.

// A few lines, for after the program's own output.
std::string short_summary(const capture::Capture& capture, const capture::Capture* other, bool cached);

void print_capture(const capture::Capture& capture, const capture::Capture* other);
void print_capture_json(const capture::Capture& capture, const capture::Capture* other);

}  // namespace clscope::cli
