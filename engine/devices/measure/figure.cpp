#include "engine/devices/measure/figure.h"

#include <algorithm>

#include "engine/text/units.h"

namespace clscope {

std::optional<Quantity> parse_quantity(std::string_view key) {
  const auto* const found = std::ranges::find(kQuantities, key, &QuantityNames::key);
  return found == std::end(kQuantities) ? std::nullopt : std::optional(found->quantity);
}

Figure figure_of(Quantity quantity, std::uint64_t bytes, std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto percentile = [&](double share) {
    const double place = share * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const double above = samples[std::min(below + 1, samples.size() - 1)];
    return samples[below] + (place - static_cast<double>(below)) * (above - samples[below]);
  };
  return {quantity, bytes, percentile(0.5), percentile(0.1), percentile(0.9)};
}

const Figure* headline(const Measurements& measurements, Quantity quantity) {
  const Figure* largest = nullptr;
  for (const Figure& figure : measurements) {
    if (figure.quantity == quantity && (largest == nullptr || figure.bytes > largest->bytes))
      largest = &figure;
  }
  return largest;
}

std::string quantity_text(Quantity quantity, double value) {
  if (quantity == Quantity::Latency) return format_milliseconds(value / 1000);
  return format_rate(value * 1e9, names_of(quantity).unit.substr(1));
}

}  // namespace clscope
