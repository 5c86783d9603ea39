// The cache and the console from many threads, under ThreadSanitizer.
#include <gtest/gtest.h>

#include <cstdio>
#include <future>
#include <random>
#include <thread>

#include "engine/cache/cache_listing.h"
#include "engine/console/console.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/paths.h"
#include "tests/engine/cache/threads/stand_in_driver.h"

namespace clscope {
namespace {

constexpr int kThreads = 8;

void on_many_threads(const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < kThreads; ++thread) threads.emplace_back(work, thread);
}

ProgramSource source_of(std::size_t number) { return {"routine", "u32", "source " + std::to_string(number)}; }

class Threads : public testing::Test {
 protected:
  void TearDown() override { test::while_compiling = nullptr; }

  const TemporaryFolder folder;
  Console console;
  ProgramCache cache{&console, folder.path()};
  const std::array<Context, 2> contexts{Context(cl::Device()), Context(cl::Device())};
};

TEST_F(Threads, EachKeyIsCompiledOnce) {
  test::while_compiling = [](const std::string&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  };
  on_many_threads([&](int thread) {
    for (std::size_t number = 0; number < 50; ++number) {
      EXPECT_EQ(cache.get(contexts[thread % 2], source_of(number))->build_log(), source_of(number).source);
      if (thread == 0) cache.store_pending();
    }
  });
  EXPECT_EQ(cache.counts().compiled, 50);
  EXPECT_EQ(cache.counts().from_binary, 50);
  EXPECT_EQ(cache.counts().from_memory, (kThreads - 2) * 50);
}

TEST_F(Threads, NothingElseWaitsForABuild) {
  std::promise<void> started;
  std::promise<void> may_end;
  test::while_compiling = [&](const std::string& source) {
    if (source != source_of(0).source) return;
    started.set_value();
    may_end.get_future().wait();
  };
  std::jthread slow([&] { cache.get(contexts[0], source_of(0)); });
  started.get_future().wait();

  auto others = std::async(std::launch::async, [&] {
    EXPECT_EQ(cache.get_if_built(contexts[0], source_of(0)), nullptr);
    cache.get(contexts[0], source_of(1));
    cache.store_pending();
    cache.get(contexts[1], source_of(1));
    EXPECT_EQ(cache.list().entries.size(), 1);
    cache.clear();
  });
  EXPECT_EQ(others.wait_for(std::chrono::seconds(60)), std::future_status::ready);
  may_end.set_value();
  slow.join();
  others.wait();
  EXPECT_NE(cache.get_if_built(contexts[0], source_of(0)), nullptr);
}

TEST_F(Threads, EveryMemberAtOnceStillGivesTheRightProgram) {
  cache.set_verbose(true);
  on_many_threads([&](int thread) {
    std::mt19937 random(thread);
    const auto some_key = [&] {
      const std::vector<CacheEntry> entries = cache.list().entries;
      return entries.empty() ? key_of({}) : entries[random() % entries.size()].key;
    };
    const std::vector<std::function<void()>> disturbances{
        [&] { cache.store_pending(); },
        [&] { cache.evict(some_key()); },
        [&] { cache.inspect(some_key()); },
        [&] { cache.drop(contexts[random() % 2]); },
        [&] { cache.set_size_limit(random() % 4000); },
        [&] { cache.merge_activity(cache.take_activity()); },
        [&] { cache.get_if_built(contexts[0], source_of(1)); },
        [&] {
          if (cache.has_pending() && random() % 8 == 0) cache.clear();
        }};
    for (int round = 0; round < 250; ++round) {
      const ProgramSource source = source_of(random() % 10);
      EXPECT_EQ(cache.get(contexts[random() % 2], source)->build_log(), source.source);
      disturbances[random() % disturbances.size()]();
    }
  });
  EXPECT_EQ(console.text(LineKind::Cache).find("dropped"), std::string::npos);
}

TEST_F(Threads, MemoryKeepsOnlyTheLatestEntries) {
  cache.set_size_limit(0);
  for (std::size_t number = 0; number < 520; ++number) {
    cache.get(contexts[0], source_of(number));
    if (number % 100 == 0) cache.store_pending();
  }
  EXPECT_EQ(cache.list().entries.size(), 512);
  EXPECT_EQ(cache.get_if_built(contexts[0], source_of(7)), nullptr);
  EXPECT_NE(cache.get_if_built(contexts[0], source_of(8)), nullptr);
}

TEST(ConsoleThreads, NoLineIsLostOrTorn) {
  Console console;
  console.capture_standard_output();
  on_many_threads([&](int thread) {
    const std::string device = std::to_string(thread);
    for (int round = 0; round < 200; ++round) {
      console.printing_starts(device, "kernel");
      console.stream(LineKind::Build, device, "", "one ");
      console.stream(LineKind::Build, device, "", "line\n");
      console.read(0, 10);
      if (thread == 0) std::puts("one line");
    }
  });
  console.end_streams();
  const std::vector<LinePtr> lines = console.read().lines;
  EXPECT_EQ(lines.size(), (kThreads + 1) * 200);
  for (const LinePtr& line : lines) ASSERT_EQ(line->text, "one line");
}

}  // namespace
}  // namespace clscope
