#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <random>
#include <thread>

#include "engine/job/parallel_sort.h"

namespace clscope::test {
namespace {

TEST(Parallel, EachPieceRunsOnceWhenCallsNestAndOverlap) {
  std::vector<std::atomic<int>> runs(3UL * 20 * 50);
  {
    std::vector<std::jthread> callers;
    for (std::uint64_t caller = 0; caller < 3; ++caller) {
      callers.emplace_back([&runs, caller] {
        for_each_in_parallel(20, {}, "", [&](std::uint64_t outer) {
          for_each_in_parallel(50, {}, "",
                               [&](std::uint64_t inner) { ++runs[(caller * 20 + outer) * 50 + inner]; });
        });
      });
    }
  }
  EXPECT_TRUE(std::ranges::all_of(runs, [](const std::atomic<int>& count) { return count == 1; }));
}

TEST(Parallel, SortsOnAnyNumberOfThreads) {
  std::vector<int> falling(40'001);
  std::iota(falling.rbegin(), falling.rend(), 0);
  for (const int threads : {1, 2, 7}) {
    std::vector<int> values = falling;
    std::ranges::shuffle(values, std::mt19937(threads));
    parallel_sort(values.begin(), values.end(), std::greater<>(), threads);
    EXPECT_EQ(values, falling);
  }
}

}  // namespace
}  // namespace clscope::test
