// The flags that describe a launch, for `run` and for every command that takes what `run` takes.
#pragma once

#include "app/cli/command.h"
#include "engine/launch/launch.h"

namespace clscope::cli {

struct StepFlags {
  std::optional<std::string> kernel, global, local, offset, options;
  std::vector<std::string> arguments;
};

struct LaunchFlags {
  std::vector<std::string> files, linked;
  std::vector<StepFlags> earlier_steps;  // each ended by --then
  StepFlags step;
  std::vector<std::string> buffers, expected;
  std::optional<double> timeout, tolerance;
  std::optional<std::string> captured;  // which launches of a capture
  bool has_steps = false;
  bool defaults = false;
};

// They write to `flags`.
std::vector<Option> launch_options(LaunchFlags& flags);

// What the files hold, with the flags over it. Throws UsageError or Error.
Launch launch_from(const LaunchFlags& flags);

// The flags over a launch from anywhere else.
Launch with_flags(Launch launch, const LaunchFlags& flags);

// A command's work, for which a launch that does not parse is a wrong call.
std::function<int(Invocation&)> with_usage_errors(std::function<int(Invocation&)> work);

// Of repeated NAME=VALUE flags. Throws UsageError.
Texts by_name(const std::vector<std::string>& pairs, std::string_view flag);

}  // namespace clscope::cli
