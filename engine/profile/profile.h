// Why a launch takes the time that it does: its timings, its work, its place on the roofline, and a verdict.
#pragma once

#include "engine/profile/counting.h"
#include "engine/profile/kernel_resources.h"
#include "engine/profile/roofline.h"
#include "engine/profile/timing.h"

namespace clscope {

class Session;

// The user's own figures for the whole launch, in place of the counted ones.
struct GivenWork {
  std::string bytes_read, bytes_written, flops;  // integer expressions as in sizes; empty for none
};

struct ProfileRequest {
  std::optional<DeviceInfo> simulator;  // see find_oclgrind(); without it nothing is counted
  GivenWork given;
  bool wants_code = false;
};

struct Performance {
  Timing time;
  Workload work;
  Roofline roofline;
  std::string verdict;  // what bounds it, how near the limit it is, and what to try
};

struct StepProfile {
  std::string kernel;
  std::size_t program = 0;
  Performance performance;
  std::optional<StepCounts> counts;
  KernelResources resources;
};

struct LaunchProfile {
  std::string device;
  std::vector<ProgramCode> programs;
  Performance whole;
  std::vector<StepProfile> steps;
  bool estimated = false;
  std::vector<std::string> notes;  // where the figures come from, and why some are missing

  const StepProfile& slowest() const;
};

// Measures the device first, if that has never been done.
LaunchProfile profile(Session& session, Workbench& bench, const Workbench::Prepared& prepared,
                      const DeviceInfo& device, const ProfileRequest& request);

}  // namespace clscope
