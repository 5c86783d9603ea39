#include "app/recorder/quick_clock.h"

#include "app/recorder/small_files.h"

namespace clscope::recorder {
namespace {

constexpr std::uint64_t kValidCycles = 1 << 19;
constexpr std::uint64_t kLongestReading = 600;          // cycles; a longer one was interrupted
constexpr capture::Time kLeastBaseline = 5'000'000;     // for the rate to be right within 1 in 10,000
constexpr capture::Time kMostBaseline = 2'000'000'000;  // so that a suspend or a migration is soon forgotten

bool is_counter_trusted() {
  static const bool trusted =
      read_small_file("/sys/devices/system/clocksource/clocksource0/current_clocksource") == "tsc\n";
  return trusted;
}

}  // namespace

capture::Time QuickClock::anchor(const capture::LiveFile& file) {
  valid_cycles_ = 0;
  if (!is_counter_trusted()) return file.now();
  const std::uint64_t before = cycles();
  anchor_ = file.now();
  const std::uint64_t took = cycles() - before;
  if (took > kLongestReading) return anchor_;
  anchor_cycles_ = before + took / 2;
  const capture::Time baseline = anchor_ - first_;
  if (first_cycles_ == 0 || anchor_cycles_ <= first_cycles_ || baseline > kMostBaseline) {
    first_ = anchor_;
    first_cycles_ = anchor_cycles_;
  } else if (baseline > kLeastBaseline) {
    rate_ = (static_cast<std::uint64_t>(baseline) << kRateShift) / (anchor_cycles_ - first_cycles_);
    valid_cycles_ = kValidCycles;
  }
  return anchor_;
}

}  // namespace clscope::recorder
