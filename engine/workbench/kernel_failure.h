// The ways in which building or running a user's kernel fails.
#pragma once

#include "engine/opencl/status.h"
#include "engine/workbench/results/finding.h"

namespace clscope {

// The compiler or the kernel crashed or timed out, or the driver failed.
class KernelFailure : public Error {
 public:
  explicit KernelFailure(const std::string& message, bool timed_out = false)
      : Error(message), timed_out(timed_out) {}

  std::string first_line() const {
    const std::string message = what();
    return message.substr(0, message.find('\n'));
  }

  // What the simulator saw before the end is often the cause of it.
  KernelFailure with_findings(std::vector<Finding> seen, std::string_view routine) const {
    std::string message = first_line();
    for (const Finding& finding : seen) message += "\n" + finding.text(routine);
    KernelFailure explained(message, timed_out);
    explained.findings = std::move(seen);
    return explained;
  }

  bool timed_out;
  std::vector<Finding> findings;
};

class ProgramBuildError : public BuildError {
 public:
  ProgramBuildError(const std::string& summary, const std::string& log, std::size_t program)
      : BuildError(summary, log), program(program) {}

  std::size_t program;  // its place among the recording's
};

}  // namespace clscope
