// Counts a step's bytes and operations, by running a fair sample of its work-groups under Oclgrind.
#pragma once

#include "engine/profile/site_counts.h"
#include "engine/system/files/paths.h"
#include "engine/workbench/workbench.h"

namespace clscope {

struct StepCounts {
  WorkCounts total;
  std::vector<SiteCounts>
      lines;  // those that do anything, in order; an empty file is the program's own source
  std::uint64_t counted_groups = 0;
  std::uint64_t groups = 0;

  bool is_estimate() const { return counted_groups < groups; }
};

// "strided by 4 KiB", "scattered", or empty.
std::string access_text(const SiteCounts& line);

// Each axis is cut into `count` equal stretches, and each stretch gets one of the groups. So borders and
// diagonals get their share, and the choice is the same every time.
std::vector<ItemIndex> fair_sample(const WorkSizes& sizes, std::uint64_t count);

class WorkCounter {
 public:
  // Throws Error where the plugin is missing.
  WorkCounter(const Workbench& model, ProgramCache& cache, DeviceInfo simulator, const DeviceInfo& imitated);

  // Of a recording with one step, which has a local size. Throws Error where Oclgrind cannot run it.
  StepCounts count(const Recording& alone);

 private:
  StepCounts count(Recording alone, std::uint64_t sampled);

  TemporaryFolder folder_;
  Workbench bench_;
  DeviceInfo simulator_;
  RunSettings settings_;
};

}  // namespace clscope
