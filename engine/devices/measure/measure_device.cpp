#include "engine/devices/measure/measure_device.h"

#include <fmt/format.h>

#include <bit>
#include <sstream>

#include "engine/devices/device_notes.h"
#include "engine/devices/measure/bandwidth.h"
#include "engine/devices/measure/rig.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

constexpr std::uint64_t kSmallestBuffer = 64U << 10U;
constexpr std::string_view kFullTopic = "measurements";
constexpr std::string_view kQuickTopic = "bandwidth";

struct Step {
  Quantity quantity;
  std::uint64_t bytes = 0;
};

std::string note_key(const DeviceInfo& device) {
  return fmt::format("{} {} {}", device.id, device.text("CL_DRIVER_VERSION"),
                     device.compute_units.value_or(0));
}

void remember(std::string_view topic, const DeviceInfo& device, const Measurements& figures) {
  std::string text;
  for (const Figure& figure : figures) {
    text += fmt::format("{} {} {} {} {} ", names_of(figure.quantity).key, figure.bytes, figure.median,
                        figure.low, figure.high);
  }
  write_note(topic, note_key(device), text);
}

Measurements recall(std::string_view topic, const DeviceInfo& device) {
  std::istringstream words(read_note(topic, note_key(device)).value_or(""));
  words.imbue(std::locale::classic());
  Measurements figures;
  Figure figure;
  for (std::string key; words >> key >> figure.bytes >> figure.median >> figure.low >> figure.high;) {
    const std::optional<Quantity> quantity = parse_quantity(key);
    if (!quantity || figure.median <= 0) return {};
    figure.quantity = *quantity;
    figures.push_back(figure);
  }
  return figures;
}

void add_sizes(std::vector<Step>& steps, Quantity quantity, std::uint64_t largest, std::uint64_t factor) {
  for (std::uint64_t bytes = kSmallestBuffer; bytes < largest; bytes *= factor)
    steps.push_back({quantity, bytes});
  steps.push_back({quantity, std::max(largest, kSmallestBuffer)});
}

std::vector<Step> plan(const Rig& rig, std::uint64_t limit) {
  const std::uint64_t largest = std::min(rig.affordable_bytes(limit), uncached_bytes(rig, 512U << 20U));
  std::vector<Step> steps;
  add_sizes(steps, Quantity::Bandwidth, largest, 4);
  for (const Quantity way : {Quantity::ToDevice, Quantity::FromDevice}) {
    add_sizes(steps, way, std::min<std::uint64_t>(largest, 128U << 20U), 16);
  }
  steps.push_back({Quantity::Fp32});
  if (rig.device().has_extension("cl_khr_fp64")) steps.push_back({Quantity::Fp64});
  if (rig.device().has_extension("cl_khr_fp16")) steps.push_back({Quantity::Fp16});
  steps.push_back({Quantity::Int32});
  steps.push_back({Quantity::Latency});
  return steps;
}

Figure measure_transfer(Rig& rig, Step step) {
  const Buffer buffer = rig.filled_buffer(step.bytes, 0x5A);
  std::vector<char> host(step.bytes, 1);
  const Rig::Work copies = [&](std::uint32_t repeats) {
    for (std::uint32_t i = 0; i < repeats; ++i) {
      if (step.quantity == Quantity::ToDevice) {
        rig.queue().write(buffer, 0, host.size(), host.data());
      } else {
        rig.queue().read(buffer, 0, host.size(), host.data());
      }
    }
  };
  return figure_of(step.quantity, step.bytes,
                   rig.rates(copies, rig.calibrate(copies), static_cast<double>(step.bytes), kSamples));
}

// On a slow device, such as a software renderer, the large buffers would take minutes.
std::uint64_t bytes_read_in(double seconds, const Figure& bandwidth) {
  return std::bit_floor(
      std::max(kSmallestBuffer, static_cast<std::uint64_t>(bandwidth.high * 1e9 * seconds)));
}

Figure measure(Rig& rig, Step step) {
  switch (step.quantity) {
    case Quantity::Bandwidth:
      return measure_bandwidth(rig, step.bytes);
    case Quantity::ToDevice:
    case Quantity::FromDevice:
      return measure_transfer(rig, step);
    case Quantity::Latency:
      return measure_latency(rig);
    default:
      return measure_arithmetic(rig, step.quantity);
  }
}

}  // namespace

Measurements measure_device(ProgramCache& cache, const Context& context, const DeviceInfo& device,
                            const Progress& progress, const MeasureOptions& options) {
  Rig rig(cache, context, device, progress, options.sample_seconds);
  const std::vector<Step> steps = plan(rig, options.largest_buffer);
  Measurements figures;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step step = steps[i];
    if (step.quantity == Quantity::Bandwidth && i > 0 && step.bytes > bytes_read_in(0.3, figures.back()))
      continue;
    const std::string stage =
        std::string(names_of(step.quantity).label) + (step.bytes == 0 ? "" : ", " + format_bytes(step.bytes));
    const double fraction = static_cast<double>(i) / static_cast<double>(steps.size());
    progress.report(stage, fraction);
    if (options.on_step) options.on_step(figures, stage, fraction);
    figures.push_back(measure(rig, step));
  }
  if (options.largest_buffer >= MeasureOptions().largest_buffer) remember(kFullTopic, device, figures);
  return figures;
}

Measurements remembered_measurements(const DeviceInfo& device) { return recall(kFullTopic, device); }

std::optional<double> remembered_bandwidth(const DeviceInfo& device) {
  for (const std::string_view topic : {kFullTopic, kQuickTopic}) {
    const Measurements figures = recall(topic, device);
    if (const Figure* figure = headline(figures, Quantity::Bandwidth)) return figure->median * 1e9;
  }
  return std::nullopt;
}

double quick_bandwidth(ProgramCache& cache, const Context& context, const DeviceInfo& device,
                       const Progress& progress) {
  if (const std::optional<double> known = remembered_bandwidth(device)) return *known;
  Rig rig(cache, context, device, progress, 0.005);
  const std::uint64_t uncached = std::max(kSmallestBuffer, uncached_bytes(rig, 256U << 20U));
  const Figure trial = measure_bandwidth(rig, std::min<std::uint64_t>(uncached, 4U << 20U), 3);
  const Figure figure = measure_bandwidth(rig, std::min(uncached, bytes_read_in(0.05, trial)), 5);
  remember(kQuickTopic, device, {figure});
  return figure.median * 1e9;
}

}  // namespace clscope
