#include "engine/profile/counting.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numbers>
#include <numeric>

#include "engine/system/programs/own_files.h"
#include "engine/text/units.h"
#include "engine/workbench/chosen_groups.h"
#include "engine/workbench/simulator.h"

namespace clscope {
namespace {

constexpr std::uint64_t kPilotGroups = 2;
constexpr std::uint64_t kMostSampledGroups = 128;
constexpr double kAffordableInstructions = 2e7;  // a few seconds of Oclgrind

void add_site(std::map<std::pair<std::string, int>, SiteCounts>& lines, const SiteCounts& site,
              double times) {
  const std::string file = site.file == "input.cl" ? "" : header_name_of(site.file);
  SiteCounts& line = lines.try_emplace({file, site.line}, SiteCounts{file, site.line}).first->second;
  line.counts.add(site.counts, times);
  if (!site.scattered && (line.scattered || site.stride <= line.stride)) return;
  line.scattered = site.scattered;
  line.stride = site.stride;
  line.walks = site.walks;
}

}  // namespace

std::string access_text(const SiteCounts& line) {
  if (line.scattered) return "scattered";
  return line.stride == 0 ? "" : "strided by " + format_bytes(line.stride);
}

std::vector<ItemIndex> fair_sample(const WorkSizes& sizes, std::uint64_t count) {
  std::vector<ItemIndex> groups(count);
  const auto stretches = static_cast<double>(count);
  for (std::size_t axis = 0; axis < sizes.global.size(); ++axis) {
    // Steps with an irrational share of the whole pair the axes' stretches off evenly.
    const double share = axis == 1 ? std::numbers::phi - 1 : std::numbers::sqrt2 - 1;
    auto step = axis == 0 ? 1 : static_cast<std::uint64_t>(share * stretches);
    while (std::gcd(step, count) != 1) ++step;
    const std::uint64_t along = sizes.global[axis] / sizes.local.at(axis);
    for (std::uint64_t index = 0; index < count; ++index) {
      // The place within a stretch varies, or work that repeats every few groups could be missed.
      const double within =
          std::fmod(0.5 + static_cast<double>(index) * std::sqrt(3.0 + 4 * static_cast<double>(axis)), 1.0);
      const double place = (static_cast<double>(index * step % count) + within) / stretches;
      groups[index].at(axis) =
          std::min(along - 1, static_cast<std::uint64_t>(place * static_cast<double>(along)));
    }
  }
  return groups;
}

WorkCounter::WorkCounter(const Workbench& model, ProgramCache& cache, DeviceInfo simulator,
                         const DeviceInfo& imitated)
    : bench_(model.console(), cache, model.progress()),
      simulator_(std::move(simulator)),
      // Unoptimised code makes every access that the source asks for, on its own line.
      settings_{.quiet = true, .environment = simulator_environment(imitated), .more_options = kUnoptimised} {
  settings_.environment["OCLGRIND_PLUGINS"] = own_file("clscope-counter.so", "to count").string();
  settings_.environment[kCountsVariable] = (folder_.path() / "counts").string();
}

StepCounts WorkCounter::count(const Recording& alone) {
  const std::uint64_t groups = group_count(alone.steps.at(0).sizes);
  StepCounts counts = count(alone, std::min(groups, kPilotGroups));
  const double each = std::max(counts.total.instructions / static_cast<double>(groups), 1.0);
  const auto affordable = static_cast<std::uint64_t>(kAffordableInstructions / each);
  const std::uint64_t sampled = affordable >= groups && groups <= 64 * kMostSampledGroups
                                    ? groups
                                    : std::min(affordable, kMostSampledGroups);
  if (sampled <= counts.counted_groups) return counts;
  try {
    return count(alone, sampled);
  } catch (const KernelFailure& failure) {
    if (!failure.timed_out) throw;
    return counts;
  }
}

StepCounts WorkCounter::count(Recording alone, std::uint64_t sampled) {
  const WorkSizes sizes = alone.steps[0].sizes;
  StepCounts counts{.counted_groups = sampled, .groups = group_count(sizes)};
  RunSettings settings = settings_;
  if (counts.is_estimate()) settings.played = confine_to_groups(alone, fair_sample(sizes, sampled));
  const std::filesystem::path file = folder_.path() / "counts";
  std::filesystem::remove(file);
  bench_.run(alone, simulator_, settings);

  std::map<std::pair<std::string, int>, SiteCounts> lines;
  std::ifstream sites(file);
  for (SiteCounts site; sites >> site;)
    add_site(lines, site, static_cast<double>(counts.groups) / static_cast<double>(sampled));
  if (lines.empty()) throw Error("this Oclgrind cannot load the plugin that counts");
  for (auto& [place, line] : lines) {
    const WorkCounts& own = line.counts;
    counts.total.add(own);
    if (line.line > 0 && own.bytes() + own.local_bytes + own.flops + own.integer_ops > 0)
      counts.lines.push_back(std::move(line));
  }
  return counts;
}

}  // namespace clscope
