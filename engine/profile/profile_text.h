// A profile in words, the same for the command line and the window.
#pragma once

#include "engine/profile/profile.h"

namespace clscope {

// One sentence on a step's performance.
std::string verdict_on(const Performance& performance, const StepProfile& step, const DeviceInfo& device);

// Labels and their texts: "Time", "410 µs (400 µs to 450 µs in 21 launches)".
using Facts = std::vector<std::pair<std::string, std::string>>;
Facts facts_of(const Performance& performance);
Facts facts_of(const KernelResources& resources);

// "8 MiB" and "2.1 M"; empty for zero.
std::string counted_bytes_text(double bytes);
std::string operations_text(double operations);

}  // namespace clscope
