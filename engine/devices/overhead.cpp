#include "engine/devices/overhead.h"

#include <algorithm>

#include "engine/cache/program_cache.h"
#include "engine/job/stopwatch.h"
#include "engine/opencl/embedded_files.h"
#include "engine/opencl/handles.h"

namespace clscope {
namespace {

constexpr int kWarmUpRounds = 3;
constexpr int kMostRounds = 3000;
constexpr int kFewestRounds = 60;
constexpr double kMillisecondsPerCase = 500;
constexpr int kSetsPerBatch = 400;
constexpr int kEnqueuesPerBatch = 32;

constexpr std::size_t kScratchBytes = 64;
constexpr cl_uint kCount = 1;
constexpr cl_float kFactor = 2;
constexpr cl_float4 kOffsets{{1, 2, 3, 4}};

using Batch = std::function<double()>;

// Gives the nanoseconds of one call. The queue is emptied outside the timed part.
template <class Call>
Batch batch_of(int calls, Queue& queue, Call call) {
  return [calls, &queue, call] {
    const Stopwatch watch;
    for (int done = 0; done < calls; ++done) call();
    const double nanoseconds = watch.milliseconds() * 1e6 / calls;
    queue.finish();
    return nanoseconds;
  };
}

CallTime quartiles(std::vector<double> times) {
  std::ranges::sort(times);
  return {times[times.size() / 2], times[times.size() / 4], times[times.size() * 3 / 4]};
}

OverheadCase compare(const char* name, const char* title, const std::array<Batch, 3>& ways,
                     const Progress& progress) {
  std::array<std::vector<double>, 3> times;
  std::array<std::size_t, 3> order{0, 1, 2};
  Stopwatch watch;
  for (int round = -kWarmUpRounds; round < kMostRounds; ++round) {
    if (round == 0) watch = {};
    if (round >= kFewestRounds && watch.milliseconds() > kMillisecondsPerCase) break;
    if (round % kFewestRounds == 0) progress.report(title);
    std::ranges::next_permutation(order);
    for (const std::size_t way : order) {
      const double time = ways.at(way)();
      if (round >= 0) times.at(way).push_back(time);
    }
  }
  return {name, title, quartiles(times[0]), quartiles(times[1]), quartiles(times[2])};
}

}  // namespace

Overhead measure_overhead(const Context& context, ProgramCache& cache, const Progress& progress) {
  progress.report("Building");
  const ProgramSource source{"overhead", "f32", std::string(embedded_file("kernels/overhead.cl"))};
  Kernel kernel = cache.get(context, source)->kernel("six_arguments");
  Queue queue(context);
  const Buffer out(context, sizeof(cl_float));
  const Buffer in(context, sizeof(cl_float));
  queue.fill_zero(in, 0, in.bytes());

  // All three ways use the same OpenCL objects, and all three look at every status.
  cl::Kernel wrapped = kernel.handle();
  cl_kernel raw = wrapped();
  cl_command_queue raw_queue = queue.handle()();
  cl_mem raw_out = out.handle()();
  cl_mem raw_in = in.handle()();
  const std::size_t one = 1;
  const cl::NDRange range(1);
  constexpr const char* kSetting = "setting an argument";
  constexpr const char* kLaunching = "launching a kernel";

  const auto set_raw = [&] {
    check_status(clSetKernelArg(raw, 0, sizeof(cl_mem), &raw_out), kSetting);
    check_status(clSetKernelArg(raw, 1, sizeof(cl_mem), &raw_in), kSetting);
    check_status(clSetKernelArg(raw, 2, kScratchBytes, nullptr), kSetting);
    check_status(clSetKernelArg(raw, 3, sizeof kCount, &kCount), kSetting);
    check_status(clSetKernelArg(raw, 4, sizeof kFactor, &kFactor), kSetting);
    check_status(clSetKernelArg(raw, 5, sizeof kOffsets, &kOffsets), kSetting);
  };
  const auto set_clhpp = [&] {
    check_status(wrapped.setArg(0, out.handle()), kSetting);
    check_status(wrapped.setArg(1, in.handle()), kSetting);
    check_status(wrapped.setArg(2, cl::Local(kScratchBytes)), kSetting);
    check_status(wrapped.setArg(3, kCount), kSetting);
    check_status(wrapped.setArg(4, kFactor), kSetting);
    check_status(wrapped.setArg(5, kOffsets), kSetting);
  };
  const auto set_handles = [&] {
    kernel.set_all(out, in, LocalBytes{kScratchBytes}, kCount, kFactor, kOffsets);
  };

  const auto enqueue_raw = [&] {
    check_status(clEnqueueNDRangeKernel(raw_queue, raw, 1, nullptr, &one, &one, 0, nullptr, nullptr),
                 kLaunching);
  };
  const auto enqueue_clhpp = [&] {
    check_status(queue.handle().enqueueNDRangeKernel(wrapped, cl::NullRange, range, range), kLaunching);
  };
  const auto enqueue_handles = [&] { queue.launch(kernel, range, range); };

  const auto batches = [&](int calls, auto... ways) {
    return std::array<Batch, 3>{batch_of(calls, queue, ways)...};
  };
  return {context.device_name(),
          {compare("set_arguments", "Set six arguments",
                   batches(kSetsPerBatch, set_raw, set_clhpp, set_handles), progress),
           compare("enqueue", "Enqueue a kernel",
                   batches(kEnqueuesPerBatch, enqueue_raw, enqueue_clhpp, enqueue_handles), progress)}};
}

}  // namespace clscope
