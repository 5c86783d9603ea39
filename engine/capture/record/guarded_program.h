// Runs the user's program as if this process were not there: same streams, process group and signals.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "engine/capture/capture.h"
#include "engine/system/files/descriptor.h"
#include "engine/system/process/environment.h"

namespace clscope::capture {

class CannotStart : public Error {
 public:
  using Error::Error;
};

// For a process that has started no thread yet. From here on it blocks its signals for good, passes them to
// the program, and has given up its standard input and output.
class GuardedProgram {
 public:
  // Throws CannotStart.
  GuardedProgram(const std::vector<std::string>& command, const Environment& environment);
  ~GuardedProgram();
  GuardedProgram(const GuardedProgram&) = delete;
  GuardedProgram& operator=(const GuardedProgram&) = delete;

  pid_t id() const { return id_; }
  // Nothing if it is still running after that long.
  std::optional<Exit> wait(int milliseconds);

 private:
  void start_witness();
  bool reached_the_group(int signal) const;

  sigset_t signals_{};
  pid_t id_ = 0, witness_id_ = 0;
  Descriptor witness_;
};

}  // namespace clscope::capture
