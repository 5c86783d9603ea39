#include <algorithm>
#include <bit>

#include "engine/devices/measure/rig.h"

namespace clscope {

Figure measure_bandwidth(Rig& rig, std::uint64_t bytes, std::size_t samples) {
  constexpr std::uint64_t kLoadsInStep = 8;
  const bool vectors = rig.wants_vectors();
  const std::uint64_t word_bytes = vectors ? 64 : 16;
  Kernel kernel =
      rig.kernel("measure_bandwidth", "u32", vectors ? "-DWORD=uint16" : "-DWORD=uint4", "read_tiles");
  const std::size_t group = rig.group_size(kernel);
  const std::uint64_t tile_bytes = std::min<std::uint64_t>(bytes, vectors ? 2U << 20U : 64U << 10U);
  const std::uint64_t tiles = bytes / tile_bytes;
  const std::uint64_t steps = tile_bytes / (kLoadsInStep * group * word_bytes);
  const Buffer words = rig.filled_buffer(bytes, 0x5A);
  const Buffer never_written(rig.context(), word_bytes);

  const auto read_as = [&](std::uint64_t gap, std::uint64_t advance) {
    kernel.set_all(words, static_cast<cl_uint>(tiles - 1), static_cast<cl_uint>(steps),
                   static_cast<cl_uint>(gap), static_cast<cl_uint>(advance), never_written);
  };
  const auto one_stream = [&] { read_as(group, kLoadsInStep * group); };
  const auto eight_streams = [&] { read_as(steps * group, group); };
  const Rig::Work passes = [&](std::uint32_t repeats) {
    // A device with 32-bit addresses cannot count more work-items than this.
    const std::uint64_t most_in_launch = std::max<std::uint64_t>(1, (1U << 30U) / (tiles * group));
    for (std::uint64_t done = 0; done < repeats; done += most_in_launch) {
      rig.queue().launch(kernel, {tiles * group * std::min(most_in_launch, repeats - done)}, {group});
    }
  };

  one_stream();
  const std::uint32_t repeats = rig.calibrate(passes);
  const auto trial = [&] {
    return std::min(rig.seconds_of(passes, repeats), rig.seconds_of(passes, repeats));
  };
  const double as_one = trial();
  eight_streams();
  if (as_one < trial()) one_stream();
  return figure_of(Quantity::Bandwidth, bytes,
                   rig.rates(passes, repeats, static_cast<double>(bytes), samples));
}

std::uint64_t uncached_bytes(const Rig& rig, std::uint64_t at_least) {
  const std::uint64_t cache =
      std::min<std::uint64_t>(rig.device().number("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE").value_or(0), 1U << 29U);
  // A GPU's driver reports its first-level caches, and its memory is quick to fill.
  const std::uint64_t least = rig.device().type == DeviceType::Gpu ? 4 * at_least : at_least;
  return rig.affordable_bytes(std::max(least, std::bit_ceil(4 * cache)));
}

}  // namespace clscope
