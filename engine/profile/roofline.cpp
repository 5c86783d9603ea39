#include "engine/profile/roofline.h"

#include <algorithm>

namespace clscope {
namespace {

double peak_of(const Measurements& peaks, Quantity quantity) {
  const Figure* figure = headline(peaks, quantity);
  return figure != nullptr ? figure->median : 0;
}

// Buffers are written just before the launch, so they lie in whatever cache holds them.
double bandwidth_for(const Measurements& peaks, std::uint64_t bytes) {
  double most = peak_of(peaks, Quantity::Bandwidth);
  for (const Figure& figure : peaks) {
    if (figure.quantity == Quantity::Bandwidth && figure.bytes >= bytes) most = std::max(most, figure.median);
  }
  return most;
}

double milliseconds_at(double amount, double billions_a_second) {
  return billions_a_second > 0 ? amount / billions_a_second / 1e6 : 0;
}

}  // namespace

std::string_view bound_name(Bound bound) {
  return bound == Bound::Memory ? "memory" : bound == Bound::Compute ? "compute" : "launch";
}

std::optional<double> Workload::bytes() const {
  if (!bytes_read && !bytes_written) return std::nullopt;
  return bytes_read.value_or(0) + bytes_written.value_or(0);
}

Roofline roofline_of(const Workload& work, double milliseconds, const Measurements& peaks) {
  milliseconds = std::max(milliseconds, 1e-6);
  const double flops = work.flops.value_or(0);
  Roofline line{.peak_gb_per_s = bandwidth_for(peaks, work.buffer_bytes),
                .peak_giops = peak_of(peaks, Quantity::Int32),
                .launch_ms = peak_of(peaks, Quantity::Latency) / 1000 * static_cast<double>(work.launches),
                .doubles = 2 * work.double_flops > flops && peak_of(peaks, Quantity::Fp64) > 0};
  line.peak_gflops = peak_of(peaks, line.doubles ? Quantity::Fp64 : Quantity::Fp32);
  if (const auto bytes = work.bytes()) line.gb_per_s = *bytes / milliseconds / 1e6;
  if (work.flops) line.gflops = flops / milliseconds / 1e6;

  const double memory_ms = milliseconds_at(work.bytes().value_or(0), line.peak_gb_per_s);
  // A compiler removes most index arithmetic, so integers count only where they are the work itself.
  line.by_integers = work.integer_ops > 16 * flops;
  const double compute_ms = line.by_integers ? milliseconds_at(work.integer_ops, line.peak_giops)
                                             : milliseconds_at(flops, line.peak_gflops);
  const double ideal_ms = std::max(memory_ms, compute_ms);
  const bool is_known = work.bytes() && work.flops;
  // The latency is the host's round trip, which a GPU outruns with megabytes, so the work must be small too.
  // And a busy host stretches a tiny launch, which says nothing of its work.
  const bool is_short = milliseconds < line.launch_ms && ideal_ms < line.launch_ms / 10;
  const bool is_tiny = is_known && milliseconds < 5 * line.launch_ms && ideal_ms < line.launch_ms / 100;
  if (is_short || is_tiny) {
    line.bound = Bound::Launch;
  } else if (is_known && ideal_ms > 0) {
    line.bound = memory_ms >= compute_ms ? Bound::Memory : Bound::Compute;
    line.share = ideal_ms / milliseconds;
  }
  return line;
}

}  // namespace clscope
