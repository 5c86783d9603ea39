// The capture's clock for the two stamps of each call, where clock_gettime would be half of the whole cost.
#pragma once

#include <algorithm>

#include "engine/capture/format/live_file.h"

namespace clscope::recorder {

// One thread's. Where Linux itself trusts the processor's cycle counter, it counts on from a reading of the
// real clock that is at most a fraction of a millisecond old.
class QuickClock {
 public:
  capture::Time now(const capture::LiveFile& file) {
    const std::uint64_t passed = cycles() - anchor_cycles_;
    const capture::Time time = passed < valid_cycles_
                                   ? anchor_ + static_cast<capture::Time>(passed * rate_ >> kRateShift)
                                   : anchor(file);
    return latest_ = std::max(time, latest_);
  }

 private:
  static constexpr int kRateShift = 32;

  static std::uint64_t cycles() {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
  }
  capture::Time anchor(const capture::LiveFile& file);

  capture::Time first_ = 0, anchor_ = 0, latest_ = 0;
  std::uint64_t first_cycles_ = 0, anchor_cycles_ = 0;
  std::uint64_t valid_cycles_ = 0;
  std::uint64_t rate_ = 0;  // nanoseconds to a cycle, shifted
};

}  // namespace clscope::recorder
