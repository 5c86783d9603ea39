#include "engine/workbench/sound_group.h"

namespace clscope {

std::optional<Extent> smaller_sound_group(Workbench& bench, const Recording& recording, std::size_t step,
                                          const DeviceInfo& device, const DeviceInfo& simulator) {
  Recording tried = bench.fitted(recording, device);
  const ProgramOutline outline = bench.outlines(tried, device).at(tried.steps.at(step).program);
  const KernelOutline& kernel = outline.kernel(tried.steps[step].kernel);
  WorkSizes& sizes = tried.steps[step].sizes;
  if (!outline.sees_groups) return std::nullopt;
  for (bool is_own = true;; is_own = false) {
    bench.progress().report("Checking " + extent_text(sizes.local, " x "));
    try {
      if (check(bench, tried, device, {simulator}, {.quiet = true}).findings.empty())
        return is_own ? std::nullopt : std::optional(sizes.local);
    } catch (const KernelFailure& failure) {
      if (failure.findings.empty()) return std::nullopt;
    } catch (const BuildError&) {
      return std::nullopt;
    }
    const std::uint64_t items = volume(sizes.local);
    if (items > 1) sizes.local = ordinary_group(sizes.global, kernel, outline.limits, items / 2);
    if (volume(sizes.local) >= items) return std::nullopt;
  }
}

}  // namespace clscope
