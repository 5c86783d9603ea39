// Sets a kernel's bytes, operations and time against what its device was measured to do.
#pragma once

#include "engine/devices/measure/figure.h"

namespace clscope {

enum class Bound : std::uint8_t { Memory, Compute, Launch };

// "memory", "compute" or "launch".
std::string_view bound_name(Bound bound);

struct Workload {
  std::optional<double> bytes_read, bytes_written, flops;
  double double_flops = 0;
  double integer_ops = 0;
  std::uint64_t buffer_bytes = 0;  // that it can touch, which tells what level of cache may hold them
  std::size_t launches = 1;

  std::optional<double> bytes() const;
};

struct Roofline {
  std::optional<double> gb_per_s, gflops;
  double peak_gb_per_s = 0;  // for buffers of this size
  double peak_gflops = 0;    // of the precision that it mostly uses
  double peak_giops = 0;
  double launch_ms = 0;
  bool doubles = false;
  std::optional<Bound> bound;
  bool by_integers = false;  // a compute bound is that of integer arithmetic
  double share = 0;          // of the peak that bounds it; over 1 where caches answer repeated reads
};

Roofline roofline_of(const Workload& work, double milliseconds, const Measurements& peaks);

}  // namespace clscope
