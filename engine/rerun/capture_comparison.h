// Two captures side by side, kernel by kernel: their times, and the outputs in their snapshots.
#pragma once

#include "engine/capture/views/kernel_totals.h"

namespace clscope::capture {

enum class Outputs : std::uint8_t { NotCompared, Same, Different };

// A kernel that only one capture has shows no launches in the other.
struct KernelChange {
  KernelTotal own, other;
  // Of the snapshots of the same launches that both captures have. Floats agree within the default tolerance.
  Outputs outputs = Outputs::NotCompared;
  std::string difference;  // where and how large, or why they were not compared

  // The other's mean time over the own one's: above 1 where this capture is faster.
  std::optional<double> speed_up() const;
  std::string outputs_text() const;
};

std::vector<KernelChange> compare_captures(const Capture& own, const Capture& other);

}  // namespace clscope::capture
