// Builds and runs recordings, always in a child process. Check, Tune and the rest are functions over it.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engine/devices/device_info.h"
#include "engine/launch/launch.h"
#include "engine/system/process/environment.h"
#include "engine/workbench/arguments/array_text.h"
#include "engine/workbench/kernel_failure.h"
#include "engine/workbench/results/oclgrind_report.h"
#include "engine/workbench/results/run_result.h"

namespace clscope {

class KernelProcesses;

struct RunSettings {
  int rounds = 1;                  // each on fresh copies of the buffers
  bool every_step = false;         // keep the buffers after each step, as far as memory allows
  bool quiet = false;              // drop printf, and tell no listener
  EnvironmentChanges environment;  // of the child process
  std::string more_options;        // for every build
  PlayedGroups played;             // so that Oclgrind's reports name the true work-items
};

// For one piece of work, on one thread. Its calls throw LaunchError, ProgramBuildError, KernelFailure, Error
// or Cancelled, and none of these harms a later call.
class Workbench {
 public:
  // The child processes come from `processes` and go back there, so that they last from work to work.
  Workbench(Console& console, ProgramCache& cache, Progress progress = {},
            std::shared_ptr<KernelProcesses> processes = {});
  ~Workbench();
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  std::vector<LoadedColumn> columns;                                 // for "column:NAME"
  std::function<void(const std::vector<ProgramOutline>&)> on_built;  // before the arguments are looked at
  std::function<void()> on_launch;                                   // once nothing is left to refuse
  std::function<void(std::string_view)> on_printf;  // the exact text; the console gets it too
  std::function<bool()> takes_printf;               // while false, the text waits and the time limit runs on
  bool full_outlines = true;                        // without types and macros, a build may take half as long

  const Progress& progress() const { return progress_; }
  Console& console() const { return console_; }

  // Builds again each time, since an included file may have changed. Runs nothing.
  std::vector<ProgramOutline> build(const Launch& launch, const DeviceInfo& device);

  struct Prepared {
    Launch launch;  // settled: what to save
    Recording recording;
    std::vector<ProgramOutline> outlines;
    std::vector<std::string> warnings;
  };
  Prepared prepare(const Launch& launch, const DeviceInfo& device);

  // Of the recording's programs; built only if this workbench has not just built them.
  std::vector<ProgramOutline> outlines(const Recording& recording, const DeviceInfo& device);

  // The recording checked against the device. Where a step's result may depend on a work-group size that it
  // leaves open, it gets the driver's choice, so that every later run, check and comparison uses the same.
  Recording fitted(Recording recording, const DeviceInfo& device);

  // Fits and runs it, and compares nothing. A write beside a buffer and lost printf are findings.
  RunResult run(const Recording& recording, const DeviceInfo& device, const RunSettings& settings = {});

  // Has the children store the binaries that they compiled. Call one of these once the user has the result.
  void store_binaries();
  // The same, but waits no longer than that: the children then finish by themselves.
  void leave(double patience_seconds);

 private:
  struct Held;
  Held& built(const std::vector<ProgramCode>& programs, double time_limit_seconds, const DeviceInfo& device,
              const EnvironmentChanges& environment, bool again);
  Recording fitted(Recording recording, const DeviceInfo& device, Held& held);
  void give_back();

  Console& console_;
  Progress progress_;
  std::shared_ptr<KernelProcesses> processes_;
  std::map<std::string, std::unique_ptr<Held>> held_;
};

// The kernel's own local variables and the step's local arguments together.
std::uint64_t local_bytes_needed(const KernelOutline& kernel, const RecordedStep& step, const Extent& group);

}  // namespace clscope
