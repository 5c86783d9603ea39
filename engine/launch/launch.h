// One run of a user's kernel, as it is typed: the form, the command line and a saved launch all fill this.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "engine/cache/program_source.h"
#include "engine/job/error.h"

namespace clscope {

constexpr double kDefaultTimeLimitSeconds = 30;

// What becomes of sizes and arguments that are left out.
enum class Gaps : std::uint8_t {
  Refuse,
  Fill,         // with defaults
  FollowEdits,  // likewise; and a kernel or an argument that the source no longer has is forgotten
};

struct Launch {
  ProgramSource program;
  std::filesystem::path file;  // where the source is kept; empty for a sample or a cached program
  std::string kernel;          // empty where the program has only one
  std::string global;          // "N[,N[,N]]"
  std::string local;           // empty leaves it to the driver
  std::string offset;
  std::map<std::string, std::string> arguments;  // by name: "2.5", "zeros:64", "@data.csv:fare"
  std::filesystem::path data_folder;             // where a relative @FILE is looked up; empty for here
  double time_limit_seconds = kDefaultTimeLimitSeconds;
  Gaps gaps = Gaps::Refuse;

  bool operator==(const Launch&) const = default;
};

// A field of a launch that is missing or does not parse.
class LaunchError : public Error {
 public:
  using Error::Error;
};

}  // namespace clscope
