#include "engine/profile/profile_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/text/units.h"

namespace clscope {
namespace {

constexpr double kNearThePeak = 0.6;

// The line with the most bytes among those whose accesses leave gaps, if they are a fair part of all.
const SiteCounts* worst_access(const StepProfile& step, const DeviceInfo& device) {
  if (!step.counts) return nullptr;
  const SiteCounts* worst = nullptr;
  for (const SiteCounts& line : step.counts->lines) {
    // A CPU runs each work-item's loop by itself, so gaps between work-items cost it nothing.
    if (access_text(line).empty() || (line.walks && device.type == DeviceType::Cpu)) continue;
    if (worst == nullptr || line.counts.bytes() > worst->counts.bytes()) worst = &line;
  }
  return worst != nullptr && 10 * worst->counts.bytes() > step.counts->total.bytes() ? worst : nullptr;
}

std::string advice(const Performance& performance, const StepProfile& step, const DeviceInfo& device) {
  const Roofline& line = performance.roofline;
  const bool by_memory = line.bound == Bound::Memory;
  const double repeats = performance.work.bytes().value_or(0) /
                         static_cast<double>(std::max<std::uint64_t>(performance.work.buffer_bytes, 1));
  const std::optional<Occupancy>& occupancy = step.resources.occupancy;
  if (const SiteCounts* access = worst_access(step, device); access != nullptr && line.share < kNearThePeak) {
    return fmt::format("let neighbouring work-items use neighbouring addresses on line {}{}, which is {}",
                       access->line, access->file.empty() ? "" : " of " + access->file, access_text(*access));
  }
  if (step.resources.spill_bytes.value_or(0) > 0)
    return "keep fewer values alive in each work-item, since its registers spill to memory";
  if (occupancy && occupancy->share < 0.5 && line.share < kNearThePeak)
    return fmt::format("raise its occupancy of {}, which is limited by {}", format_share(occupancy->share),
                       occupancy->limit);
  if (by_memory && repeats > 3) {
    return fmt::format(
        "it asks for {:.0f} times the size of its buffers, so keep values in registers or local "
        "memory and use them again",
        repeats);
  }
  if (line.share >= kNearThePeak) {
    return by_memory      ? "only moving fewer bytes will help, through smaller types or by joining kernels"
           : line.doubles ? "only fewer operations will help, or floats in place of doubles"
                          : "only fewer operations will help";
  }
  return by_memory
             ? "try vector types or more elements to a work-item, and tune the work-group size"
             : "try vector types or several independent results to a work-item, and tune the work-group size";
}

}  // namespace

std::string verdict_on(const Performance& performance, const StepProfile& step, const DeviceInfo& device) {
  const Roofline& line = performance.roofline;
  if (!line.bound && performance.work.bytes() && performance.work.flops)
    return "It moves no bytes and does no arithmetic, so no peak of the device explains its time.";
  if (!line.bound)
    return "What bounds it is unknown without its bytes and operations; give your own figures.";
  if (line.bound == Bound::Launch) {
    return fmt::format(
        "Bound by the launch: it takes {}, and launching an empty kernel {}; give each launch more "
        "work, or join kernels.",
        format_milliseconds(performance.time.median_ms), format_milliseconds(line.launch_ms));
  }
  const std::string share = format_share(std::min(line.share, 1.0));
  std::string standing;
  if (line.bound == Bound::Compute && line.by_integers) {
    standing = fmt::format("Bound by integer arithmetic, at about {} of the device's peak", share);
  } else if (line.bound == Bound::Compute) {
    standing = fmt::format("Bound by arithmetic, at {} of the device's {}", share,
                           format_rate(line.peak_gflops * 1e9, "FLOPS"));
  } else {
    standing = fmt::format("Bound by memory, {} the device's {}",
                           line.share > 1 ? "with caches taking it beyond" : "at " + share + " of",
                           format_rate(line.peak_gb_per_s * 1e9, "B/s"));
  }
  return standing + "; " + advice(performance, step, device) + ".";
}

std::string counted_bytes_text(double bytes) { return bytes < 0.5 ? "" : format_bytes(std::llround(bytes)); }

std::string operations_text(double operations) {
  if (operations < 1000) return operations < 0.5 ? "" : std::to_string(std::llround(operations));
  return format_rate(operations, "");
}

Facts facts_of(const Performance& performance) {
  const auto& [time, work, line, verdict] = performance;
  const auto amount = [](const std::optional<double>& figure, const auto& text) -> std::string {
    return !figure ? "unknown" : *figure < 0.5 ? "0" : text(*figure);
  };
  const auto rate = [](const std::optional<double>& billions, const char* unit) {
    return billions.value_or(0) > 0 ? ", at " + format_rate(*billions * 1e9, unit) : "";
  };
  return {{"Time",
           fmt::format("{} ({} to {} in {} launches)", format_milliseconds(time.median_ms),
                       format_milliseconds(time.least_ms), format_milliseconds(time.most_ms), time.launches)},
          {"Global memory",
           !work.bytes()
               ? "unknown"
               : fmt::format("{} read and {} written{}", amount(work.bytes_read, counted_bytes_text),
                             amount(work.bytes_written, counted_bytes_text), rate(line.gb_per_s, "B/s"))},
          {"Float operations", amount(work.flops, operations_text) + rate(line.gflops, "FLOPS")}};
}

Facts facts_of(const KernelResources& resources) {
  Facts facts{{"Local memory", format_bytes(resources.local_bytes) + " to a work-group"}};
  if (resources.private_bytes)
    facts.emplace_back("Private memory", format_bytes(*resources.private_bytes) + " to a work-item");
  if (resources.registers) {
    const std::uint64_t spilled = resources.spill_bytes.value_or(0);
    facts.emplace_back("Registers",
                       fmt::format("{}, {}", *resources.registers,
                                   spilled == 0 ? "no spills" : format_bytes(spilled) + " spilled"));
  }
  if (const auto& occupancy = resources.occupancy) {
    facts.emplace_back("Occupancy", format_share(occupancy->share) +
                                        (occupancy->limit.empty() ? "" : ", limited by " + occupancy->limit));
  }
  return facts;
}

}  // namespace clscope
