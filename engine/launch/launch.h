// A recording as it is typed: the form, the command line and a launch file all fill this.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "engine/launch/launch_error.h"
#include "engine/launch/recording.h"

namespace clscope {

// What becomes of sizes and arguments that are left out.
enum class Gaps : std::uint8_t {
  Refuse,
  Fill,         // with defaults
  FollowEdits,  // likewise; and a kernel or an argument that the source no longer has is forgotten
};

using Texts = std::map<std::string, std::string>;

struct LaunchStep {
  std::string kernel;  // empty where the program has only one
  std::string global;  // "N[,N[,N]]", each an expression
  std::string local;   // empty leaves it to the driver
  std::string offset;
  Texts arguments;  // by name, or by position as "#0": "2.5", "zeros:64", "@data.csv:fare", "buffer:tmp"
  std::size_t program = 0;

  bool operator==(const LaunchStep&) const = default;
};

struct Launch {
  std::vector<ProgramCode> programs = std::vector<ProgramCode>(1);  // at least one, as of steps
  std::vector<LaunchStep> steps = std::vector<LaunchStep>(1);
  Texts buffers;   // each named buffer's fill. One called "#3" will be named after its argument.
  Texts expected;  // fills, by buffer
  Texts captured;
  std::optional<double> tolerance;
  std::map<std::string, double> tolerances;  // of single buffers, over that
  std::map<std::string, SharedBytes> data;   // what the fill "data:KEY" gives
  std::optional<CaptureOrigin> origin;
  std::filesystem::path data_folder;  // where a relative @FILE is looked up; empty for here
  double time_limit_seconds = kDefaultTimeLimitSeconds;
  Gaps gaps = Gaps::Refuse;

  bool operator==(const Launch&) const = default;
};

}  // namespace clscope
