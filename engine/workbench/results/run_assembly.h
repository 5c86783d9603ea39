// Puts a run's result together from what the child process prints and replies.
#pragma once

#include "engine/devices/device_info.h"
#include "engine/launch/kernel_messages.h"
#include "engine/workbench/results/run_result.h"

namespace clscope {

class RunAssembly {
 public:
  // The recording must be fitted. It and the device must outlive this.
  RunAssembly(const Recording& recording, std::vector<ProgramOutline> outlines, const DeviceInfo& device,
              std::uint64_t callback_buffer_bytes);

  bool can_keep_every_step() const;

  void begin_step(std::size_t step) { step_ = step; }
  void count_printed(std::string_view text);

  RunResult result(RunReply reply, bool every_step);

 private:
  struct Printed {
    std::uint64_t bytes = 0, lines = 0;
  };
  const KernelOutline& kernel_of(const RecordedStep& step) const;
  void note_uses(std::vector<NamedArray>& arrays, const RecordedStep& step) const;
  void take_outputs(std::vector<NamedArray>& arrays, const StepReply& reply) const;
  void find_writes_beside_parts();
  void judge_printf(std::size_t step, const StepReply& reply);

  const Recording& recording_;
  const DeviceInfo& device_;
  std::uint64_t callback_buffer_bytes_;
  RunResult result_;
  std::vector<Printed> printed_;  // by step
  std::size_t step_ = 0;
  bool line_open_ = false;
};

}  // namespace clscope
