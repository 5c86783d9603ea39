#include "engine/devices/measure/rig.h"

#include <algorithm>
#include <bit>

#include "engine/job/stopwatch.h"
#include "engine/opencl/embedded_files.h"

namespace clscope {

Rig::Rig(ProgramCache& cache, const Context& context, const DeviceInfo& device, Progress progress,
         double sample_seconds)
    : cache_(cache),
      context_(context),
      device_(device),
      progress_(std::move(progress)),
      sample_seconds_(sample_seconds),
      queue_(context) {}

bool Rig::wants_vectors() const {
  return device_.type == DeviceType::Simulator ||
         (device_.type == DeviceType::Cpu && device_.number("CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT") > 1U);
}

Kernel Rig::kernel(const std::string& routine, const std::string& precision, const std::string& options,
                   const std::string& name) {
  const std::string source(embedded_file("kernels/" + routine + ".cl"));
  return cache_.get(context_, {routine, precision, source, "-w " + options})->kernel(name);
}

std::size_t Rig::group_size(const Kernel& kernel) const {
  if (wants_vectors()) return 1;
  const std::size_t most = kernel.handle().getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context_.device());
  return std::bit_floor(std::clamp<std::size_t>(most, 1, 256));
}

std::uint64_t Rig::affordable_bytes(std::uint64_t wanted) const {
  const std::uint64_t most =
      std::min({wanted, device_.number("CL_DEVICE_MAX_MEM_ALLOC_SIZE").value_or(wanted),
                device_.memory_bytes.value_or(4 * wanted) / 4});
  // A simulator takes seconds for each megabyte.
  return std::bit_floor(device_.type == DeviceType::Simulator ? std::min<std::uint64_t>(most, 1U << 20U)
                                                              : most);
}

Buffer Rig::filled_buffer(std::uint64_t bytes, std::uint8_t byte) {
  Buffer buffer(context_, bytes);
  const cl_uint pattern = byte * 0x01010101U;
  check_status(queue_.handle().enqueueFillBuffer(buffer.handle(), pattern, 0, bytes), "filling a buffer");
  queue_.finish();
  return buffer;
}

double Rig::seconds_of(const Work& work, std::uint32_t repeats) {
  progress_.throw_if_cancelled();
  const Stopwatch stopwatch;
  work(repeats);
  queue_.finish();
  return stopwatch.milliseconds() / 1000;
}

std::uint32_t Rig::calibrate(const Work& work) {
  constexpr double kMostRepeats = 1U << 24U;
  seconds_of(work, 1);  // some drivers finish compiling at the first launch
  double repeats = 1;
  while (repeats < kMostRepeats) {
    const auto whole = static_cast<std::uint32_t>(repeats);
    double seconds = seconds_of(work, whole);
    // A stall of the host must not pass for work.
    if (seconds >= 0.7 * sample_seconds_) seconds = std::min(seconds, seconds_of(work, whole));
    if (seconds >= 0.7 * sample_seconds_) break;
    repeats =
        std::min(kMostRepeats, std::max(repeats + 1, repeats * std::min(16.0, sample_seconds_ / seconds)));
  }
  return static_cast<std::uint32_t>(repeats);
}

std::vector<double> Rig::rates(const Work& work, std::uint32_t repeats, double amount, std::size_t samples) {
  constexpr double kEnoughMilliseconds = 400;
  std::vector<double> taken;
  for (const Stopwatch all;
       taken.size() < samples && (taken.size() < 3 || all.milliseconds() < kEnoughMilliseconds);) {
    taken.push_back(amount * repeats / seconds_of(work, repeats) / 1e9);
  }
  return taken;
}

}  // namespace clscope
