// The parent's handle on a child process that builds and runs a user's programs on one device.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>

#include "engine/devices/device_info.h"
#include "engine/launch/kernel_messages.h"
#include "engine/system/process/child_process.h"
#include "engine/workbench/kernel_failure.h"

namespace clscope {

// What a run says while it lasts. Without `on_printf`, what the kernels print is dropped.
struct RunListener {
  std::function<void(std::size_t step)> on_step;
  std::function<void(std::string_view text)> on_printf;
  std::function<bool()> takes_printf;                       // see ChildListener::takes_output
  std::function<void(std::string_view text)> on_simulator;  // its standard error, in place of the console
};

// The child's console lines and cache events go to the parent's console and cache. Use it from one thread
// at a time. After KernelFailure or Cancelled the process is gone.
class KernelProcess {
 public:
  // What a build gets, however short the time limit of the steps. A test shortens it.
  static inline std::atomic<double> least_driver_seconds = 30;

  KernelProcess(Console& console, ProgramCache& cache, DeviceInfo device,
                const EnvironmentChanges& environment);

  // Also throws ProgramBuildError.
  std::vector<ProgramOutline> build(const std::vector<ProgramCode>& programs, bool outlines,
                                    double time_limit_seconds, const Progress& progress);
  Extent group_chosen_by_driver(const Extent& global, double time_limit_seconds, const Progress& progress);
  // Of the programs that were built last. The limit applies to each step.
  RunReply run(const RunOrder& order, double time_limit_seconds, const RunListener& listener,
               const Progress& progress);

  bool is_alive() const { return child_.is_alive(); }
  // Has the child store its new binaries. Neither of these throws for the child's sake.
  void store(const Progress& progress);
  // The same, but after `patience_seconds` the child finishes by itself. Other processes wait for its
  // entries.
  void leave(double patience_seconds);

 private:
  struct Task {
    std::string subject;  // "the kernel scale", as it starts a sentence about a crash
    std::string kernel;
    double time_limit_seconds = 0;
    const RunOrder* order = nullptr;
    RunListener listener;
  };
  Message await_reply(Task task, const Progress& progress);
  ChildListener listener_for(Task& task, std::optional<Message>& reply);
  void take_message(Task& task, Message message, std::optional<Message>& reply);

  Console& console_;
  ProgramCache& cache_;
  DeviceInfo device_;
  ChildProcess child_;
  std::string compiler_errors_;
};

// The processes that wait between one piece of work and the next. Safe from many threads.
class KernelProcesses {
 public:
  // What a build gets, however short the time limit of the steps. A test shortens it.
  static inline std::atomic<double> least_driver_seconds = 30;

  KernelProcesses(Console& console, ProgramCache& cache) : console_(console), cache_(cache) {}
  ~KernelProcesses() { leave(0); }
  KernelProcesses(const KernelProcesses&) = delete;
  KernelProcesses& operator=(const KernelProcesses&) = delete;

  struct Taken {
    std::string key;
    std::unique_ptr<KernelProcess> process;
  };
  // Two processes with the same key can stand in for each other.
  std::string key_of(const DeviceInfo& device, const EnvironmentChanges& environment) const;
  // One that waits, or else a new one.
  Taken take(const DeviceInfo& device, const EnvironmentChanges& environment);
  void give_back(Taken taken);

  // Work that comes meanwhile gets a new process, and does not wait.
  void store_binaries(const Progress& progress = {});
  void leave(double patience_seconds);

 private:
  std::list<Taken> take_all();

  Console& console_;
  ProgramCache& cache_;
  std::mutex mutex_;
  std::list<Taken> waiting_;  // the latest first
};

}  // namespace clscope
