#include "engine/worker.h"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include "tests/support/eventually.h"

namespace clscope {
namespace {

TEST(Worker, RunsInOrderAndDropsAWaitingRequestOfTheSameTag) {
  std::latch gate(1);
  std::latch finished(1);
  std::string order;
  const Progress superseded;
  Worker worker;
  worker.submit({.work = [&] { gate.wait(); }});
  worker.submit({.tag = "query", .progress = superseded, .work = [&] { order += 'x'; }});
  worker.submit({.work = [&] { order += 'a'; }});
  worker.submit({.work = [&] { order += 'b'; }});
  worker.submit({.tag = "query", .work = [&] { order += 'c'; }});
  worker.submit({.tag = "last", .work = [&] { finished.count_down(); }});
  gate.count_down();
  finished.wait();
  EXPECT_EQ(order, "abc");
  EXPECT_TRUE(superseded.cancelled());
}

TEST(Worker, RunsSideJobsBesideABusyWorkerAndEachOther) {
  std::latch all_running(4);
  std::atomic<int> met = 0;
  {
    Worker worker;
    for (const Lane lane : {Lane::Worker, Lane::Side, Lane::Side}) {
      worker.submit({.lane = lane, .work = [&] {
                       all_running.arrive_and_wait();
                       ++met;
                     }});
    }
    all_running.arrive_and_wait();
  }
  EXPECT_EQ(met, 3);
}

TEST(Worker, CancelsWhatRunsAndDropsWhatWaitsWhenItEnds) {
  std::latch running(3);
  std::atomic<int> stopped = 0;
  bool waiting_one_ran = false;
  {
    Worker worker;
    for (const Lane lane : {Lane::Worker, Lane::Side}) {
      const Progress progress;
      worker.submit({"", lane, progress, [&, progress] {
                       running.count_down();
                       if (test::eventually([&] { return progress.cancelled(); })) ++stopped;
                     }});
    }
    worker.submit({.work = [&] { waiting_one_ran = true; }});
    running.arrive_and_wait();
  }
  EXPECT_EQ(stopped, 2);
  EXPECT_FALSE(waiting_one_ran);
}

}  // namespace
}  // namespace clscope
