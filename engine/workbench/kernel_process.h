// The parent's handle on a child process that holds one build of a user's program on one device.
#pragma once

#include <functional>

#include "engine/devices/device_info.h"
#include "engine/launch/kernel_messages.h"
#include "engine/system/child_process.h"
#include "engine/workbench/results/finding.h"

namespace clscope {

// The compiler or the kernel crashed or timed out, or the driver failed. The process is gone.
class KernelFailure : public Error {
 public:
  using Error::Error;

  std::vector<Finding> findings;  // what Oclgrind saw before the end
};

// The child's console lines and cache events go to the parent's console and cache. Use it from one thread.
class KernelProcess {
 public:
  using OnPrintf = std::function<void(std::string_view text)>;

  KernelProcess(Console& console, ProgramCache& cache, DeviceInfo device,
                EnvironmentChanges environment = {});

  // Throws BuildError, KernelFailure or Cancelled.
  ProgramOutline build(const ProgramSource& program, double time_limit_seconds, const Progress& progress);

  void set_arguments(const std::vector<Argument>& arguments);

  // The limit applies to each launch. Without `on_printf`, what the kernel prints is dropped.
  // Throws KernelFailure or Cancelled.
  RunReply run(const RunOrder& order, double time_limit_seconds, const OnPrintf& on_printf,
               const Progress& progress);

  // What Oclgrind wrote to standard error during the last run, also one that failed.
  const std::string& simulator_report() const { return simulator_report_; }

  // Of the last run, where its order asked for them.
  const std::vector<std::uint64_t>& buffer_addresses() const { return buffer_addresses_; }

  // Lets the child store its new binaries and end. Never throws for the child's sake.
  void finish(const Progress& progress);

 private:
  struct Step {
    std::string subject;  // "the kernel scale", as it starts a sentence about a crash
    std::string kernel;
    double time_limit_seconds = 0;
    bool running = false;
    OnPrintf on_printf;
  };
  Message await_reply(const Step& step, const Progress& progress);
  ChildListener listener_for(const Step& step, std::optional<Message>& reply);

  Console& console_;
  ProgramCache& cache_;
  DeviceInfo device_;
  ChildProcess child_;
  std::string simulator_report_;
  std::vector<std::uint64_t> buffer_addresses_;
  std::string compiler_errors_;
};

}  // namespace clscope
