#include "engine/capture/findings/findings.h"

#include <algorithm>

namespace clscope::capture {

std::vector<Finding> find_findings(const Capture& capture) {
  std::vector<Finding> findings;
  for (const auto find :
       {find_crashes, find_failed_builds, find_failed_calls, find_rebuilds, find_leaks, find_needless_waits,
        find_unchanged_uploads, find_idle_devices, find_poor_work_groups})
    find(capture, findings);
  std::ranges::stable_sort(findings, std::greater(), &Finding::cost_ns);
  return findings;
}

}  // namespace clscope::capture
