// Launches summed up by kernel.
#pragma once

#include "engine/capture/capture.h"

namespace clscope::capture {

inline constexpr Span kAllTime{0, kNever};

struct KernelTotal {
  std::string name;
  std::uint64_t launches = 0;
  std::uint64_t timed = 0;  // those of them that have device times
  double device_ns = 0;
  Time shortest = 0, longest = 0;
  Index first_launch = kNone;  // the first with a snapshot, if there is one

  std::optional<double> total_ms() const {
    return timed == 0 ? std::nullopt : std::optional(device_ns / 1e6);
  }
  std::optional<double> mean_ms() const {
    return timed == 0 ? std::nullopt : std::optional(device_ns / 1e6 / static_cast<double>(timed));
  }
};

// By name, the one with the most device time first.
std::vector<KernelTotal> kernel_totals(const Capture& capture, Span within = kAllTime);

}  // namespace clscope::capture
