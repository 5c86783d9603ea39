// What was measured on a device: medians with their spread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

enum class Quantity : std::uint8_t { Bandwidth, ToDevice, FromDevice, Fp32, Fp64, Fp16, Int32, Latency };

struct QuantityNames {
  Quantity quantity;
  std::string_view key;  // in reports
  std::string_view label;
  std::string_view unit;
};

inline constexpr QuantityNames kQuantities[] = {
    {Quantity::Bandwidth, "bandwidth", "Memory bandwidth", "GB/s"},
    {Quantity::ToDevice, "to_device", "Host to device", "GB/s"},
    {Quantity::FromDevice, "from_device", "Device to host", "GB/s"},
    {Quantity::Fp32, "fp32", "fp32 throughput", "GFLOPS"},
    {Quantity::Fp64, "fp64", "fp64 throughput", "GFLOPS"},
    {Quantity::Fp16, "fp16", "fp16 throughput", "GFLOPS"},
    {Quantity::Int32, "int32", "int32 throughput", "GIOPS"},
    {Quantity::Latency, "launch_latency", "Launch latency", "µs"},
};

inline const QuantityNames& names_of(Quantity quantity) {
  return kQuantities[static_cast<std::size_t>(quantity)];
}
std::optional<Quantity> parse_quantity(std::string_view key);

// In the quantity's unit. `low` and `high` are the tenth and the ninetieth percentile of the samples.
struct Figure {
  Quantity quantity = Quantity::Bandwidth;
  std::uint64_t bytes = 0;  // the buffer's size, where it has one
  double median = 0;
  double low = 0;
  double high = 0;
  bool operator==(const Figure&) const = default;
};

using Measurements = std::vector<Figure>;

// Of at least one sample.
Figure figure_of(Quantity quantity, std::uint64_t bytes, std::vector<double> samples);

// The figure at the largest buffer, where caches matter least; null where the quantity was not measured.
const Figure* headline(const Measurements& measurements, Quantity quantity);

// A value of this quantity for people: "3.05 TB/s", "12.5 µs".
std::string quantity_text(Quantity quantity, double value);

}  // namespace clscope
