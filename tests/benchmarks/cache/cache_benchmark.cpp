// cache_benchmark [DEVICE]: the built-in kernels' build time in a cold and in a warm process, with the
// drivers' own caches off, and the time of a hit in memory.
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "engine/cache/cache_listing.h"
#include "engine/job/stopwatch.h"
#include "engine/opencl/handles.h"
#include "engine/query/query_engine.h"
#include "engine/session.h"
#include "engine/system/files/descriptor.h"
#include "engine/system/files/paths.h"

namespace {

using namespace clscope;

constexpr int kWarmStarts = 5;
constexpr int kHits = 200000;

// This process never opens a driver, so each fork starts as a new program does.
ProgramCounts start_in_new_process(const std::vector<std::string>& devices) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw_system_error("cannot make a pipe");
  const Descriptor from_child(ends[0]);
  Descriptor to_parent(ends[1]);
  ProgramCounts counts;
  const pid_t child = fork();
  if (child == 0) {
    Session session;
    session.choose_devices(devices);
    session.queries().warm();
    counts = session.cache().counts();
    session.store_pending_programs();
    std::_Exit(write(to_parent.number(), &counts, sizeof counts) < 0 ? 1 : 0);
  }
  to_parent.close();
  const bool answered = read(from_child.number(), &counts, sizeof counts) == sizeof counts;
  waitpid(child, nullptr, 0);
  if (!answered) throw Error("a start failed");
  return counts;
}

void measure_starts(const std::vector<std::string>& devices) {
  const ProgramCounts cold = start_in_new_process(devices);
  std::vector<double> warm;
  for (int start = 0; start < kWarmStarts; ++start) {
    const ProgramCounts counts = start_in_new_process(devices);
    if (counts.compiled != 0 || counts.from_binary != cold.compiled) throw Error("a warm start compiled");
    warm.push_back(counts.build_ms);
  }
  std::ranges::sort(warm);
  const double median = warm[warm.size() / 2];
  fmt::print("{} programs: cold {:.0f} ms, warm {:.2f} ms (median of {}), 1/{:.0f} of cold\n", cold.compiled,
             cold.build_ms, median, kWarmStarts, cold.build_ms / median);
}

void measure_hits(const std::vector<std::string>& devices) {
  Session session;
  session.choose_devices(devices);
  ProgramCache& cache = session.cache();
  const Context& context = *session.context();
  ProgramSource longest;
  for (const CacheEntry& entry : cache.list().entries) {
    const ProgramSource source = cache.inspect(entry.key)->program_source();
    cache.get(context, source);
    if (source.source.size() > longest.source.size()) longest = source;
  }
  const Stopwatch watch;
  for (int hit = 0; hit < kHits; ++hit) cache.get(context, longest);
  fmt::print("a hit in memory: {:.3f} microseconds ({}, the longest source, {} bytes), on {}\n",
             watch.milliseconds() * 1000 / kHits, longest.routine, longest.source.size(),
             context.device_name());
}

}  // namespace

int main(int argc, char** argv) try {
  const TemporaryFolder folder;
  setenv("CLSCOPE_CACHE_DIR", folder.path().c_str(), 1);
  setenv("POCL_CACHE_DIR", (folder.path() / "pocl").c_str(), 1);
  setenv("POCL_KERNEL_CACHE", "0", 1);
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  setenv("NEO_CACHE_PERSISTENT", "0", 1);
  const std::vector<std::string> devices(argv + 1, argv + argc);
  measure_starts(devices);
  measure_hits(devices);
} catch (const Error& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
