// Sorts on all cores.
#pragma once

#include <algorithm>
#include <functional>

#include "engine/job/parallel.h"

namespace clscope {

// Not stable. The halves on either side of the median are sorted side by side.
template <class Iterator, class Less = std::less<>>
void parallel_sort(Iterator first, Iterator end, Less less = {}, int threads = parallel_threads()) {
  constexpr std::ptrdiff_t kWorthAThread = 1 << 13;
  if (threads <= 1 || end - first < kWorthAThread) return std::sort(first, end, less);
  if (std::is_sorted(first, end, less)) return;
  const Iterator middle = first + (end - first) / 2;
  std::nth_element(first, middle, end, less);
  for_each_in_parallel(2, {}, "", [&](std::uint64_t half) {
    parallel_sort(half == 0 ? first : middle, half == 0 ? middle : end, less, (threads + 1) / 2);
  });
}

}  // namespace clscope
