// What all measurements share: the queue, the shape of a launch, and how samples are timed.
#pragma once

#include <functional>
#include <vector>

#include "engine/cache/program_cache.h"
#include "engine/devices/device_info.h"
#include "engine/devices/measure/figure.h"
#include "engine/job/progress.h"
#include "engine/opencl/handles.h"

namespace clscope {

// Times are taken on the host, since some drivers' event timestamps are wrong.
class Rig {
 public:
  // Enqueues so many repeats of some work.
  using Work = std::function<void(std::uint32_t repeats)>;

  Rig(ProgramCache& cache, const Context& context, const DeviceInfo& device, Progress progress,
      double sample_seconds);

  const Context& context() const { return context_; }
  const DeviceInfo& device() const { return device_; }
  Queue& queue() { return queue_; }

  // Whether a work-item should fill a core's vector registers alone, rather than be one lane among many.
  bool wants_vectors() const;
  Kernel kernel(const std::string& routine, const std::string& precision, const std::string& options,
                const std::string& name);
  std::size_t group_size(const Kernel& kernel) const;
  // The largest power of two up to `wanted` that the device can spare.
  std::uint64_t affordable_bytes(std::uint64_t wanted) const;
  Buffer filled_buffer(std::uint64_t bytes, std::uint8_t byte);

  double seconds_of(const Work& work, std::uint32_t repeats);
  // So many repeats that a sample is long enough to time. It warms the device up too.
  std::uint32_t calibrate(const Work& work);
  // Billions a second, where one repeat does `amount`. A slow device gives fewer samples.
  std::vector<double> rates(const Work& work, std::uint32_t repeats, double amount, std::size_t samples);

 private:
  ProgramCache& cache_;
  const Context& context_;
  const DeviceInfo& device_;
  Progress progress_;
  double sample_seconds_;
  Queue queue_;
};

inline constexpr std::size_t kSamples = 11;

// The reading of a buffer of this size, a power of two from 64 KiB.
Figure measure_bandwidth(Rig& rig, std::uint64_t bytes, std::size_t samples = kSamples);
// A buffer of this size lies mostly outside the device's caches.
std::uint64_t uncached_bytes(const Rig& rig, std::uint64_t at_least);

// Of Fp32, Fp64, Fp16 or Int32, which the device must support.
Figure measure_arithmetic(Rig& rig, Quantity quantity);
Figure measure_latency(Rig& rig);

}  // namespace clscope
