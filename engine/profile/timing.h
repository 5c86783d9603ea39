// Repeated kernel times as a median with its spread, and the quiet that taking them needs.
#pragma once

#include <filesystem>
#include <vector>

#include "engine/workbench/workbench.h"

namespace clscope {

struct Timing {
  double median_ms = 0, least_ms = 0, most_ms = 0;
  std::size_t launches = 0;
};

// Of at least one sample.
Timing timing_of(std::vector<double> milliseconds);

// For each round, the time of all the steps together.
std::vector<double> round_times(const RunResult& run);

// An earlier command may have left processes that compile binaries for the cache, on the cores of a CPU
// device. Waits a minute at most for those.
void await_quiet_device(const ProgramCache& cache, const DeviceInfo& device, const Progress& progress);

}  // namespace clscope
