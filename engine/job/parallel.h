// Spreads numbered pieces of a job over all cores.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "engine/job/progress.h"

namespace clscope {

// Calls `work` for 0 to count - 1, starting them in rising order. The first exception stops the rest and
// is rethrown. Progress is reported under `stage` from the calling thread alone, or not at all if it is
// empty.
void for_each_in_parallel(std::uint64_t count, const Progress& progress, std::string_view stage,
                          const std::function<void(std::uint64_t)>& work);

// The number of threads that for_each_in_parallel uses.
int parallel_threads();

}  // namespace clscope
