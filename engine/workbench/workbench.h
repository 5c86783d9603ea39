// Builds, runs, checks and sweeps a user's kernel, always in a child process.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engine/devices/device_info.h"
#include "engine/workbench/arguments/array_text.h"
#include "engine/workbench/results/run_result.h"

namespace clscope {

class KernelProcess;

// For one piece of work, on one thread. Its calls throw LaunchError, BuildError, KernelFailure, Error or
// Cancelled, and none of these harms a later call.
class Workbench {
 public:
  Workbench(Console& console, ProgramCache& cache, Progress progress = {});
  ~Workbench();
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  std::vector<LoadedColumn> columns;                    // for "column:NAME"
  std::function<void(const ProgramOutline&)> on_built;  // before the arguments are looked at
  std::function<void()> on_launch;                      // of a run or a check, once nothing is left to refuse
  std::function<void(std::string_view)> on_printf;      // the exact text; the console gets it too
  std::function<void(const SweepResult&)> on_sweep_point;

  ProgramOutline build(const Launch& launch, const DeviceInfo& device);

  // A write past a buffer's end is a finding.
  RunResult run(const Launch& launch, const DeviceInfo& device);

  // On `simulator` if there is one, within the limits of `device`; otherwise on `device`, between canaries.
  RunResult check(const Launch& launch, const DeviceInfo& device, const std::optional<DeviceInfo>& simulator);

  SweepResult sweep(const Launch& launch, const DeviceInfo& device);

  // Has the children store the binaries that they compiled. Call it once the user has the result.
  void store_binaries(const Progress& progress = {});

 private:
  struct Prepared;
  ProgramOutline start(const Launch& launch, const DeviceInfo& device, const DeviceInfo* imitated = nullptr);
  Prepared prepare(const Launch& launch, const ProgramOutline& outline, bool needs_group);
  RunResult execute(const Launch& launch, const DeviceInfo& device, const DeviceInfo* imitated,
                    bool checking);

  Console& console_;
  ProgramCache& cache_;
  Progress progress_;
  std::vector<std::unique_ptr<KernelProcess>> processes_;
};

// Oclgrind as a device, where it is installed. $CLSCOPE_OCLGRIND names its ICD library, or is "off".
std::optional<DeviceInfo> find_oclgrind();

}  // namespace clscope
