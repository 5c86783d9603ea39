// Oclgrind as a device: where it is, and how a program and its process are set up for it.
#pragma once

#include "engine/devices/device_info.h"
#include "engine/launch/program_code.h"
#include "engine/system/process/environment.h"
#include "engine/workbench/results/finding.h"

namespace clscope {

// Oclgrind cannot run some of what its optimiser makes, such as a rotate. Unoptimised code also keeps
// every read and every line.
inline constexpr const char* kUnoptimised = " -cl-opt-disable";

// Where it is installed. $CLSCOPE_OCLGRIND names its ICD library, or is "off".
std::optional<DeviceInfo> find_oclgrind();

// Its own limits are far below a real device's, so it gets those of `imitated`. It looks for bad accesses.
EnvironmentChanges simulator_environment(const DeviceInfo& imitated);

// With options that its compiler takes.
ProgramCode for_simulator(ProgramCode program);

// Clang's debug information drops as much of an included file's path as it shares with the working folder.
std::vector<Finding> with_whole_paths(std::vector<Finding> findings,
                                      const std::filesystem::path& source_folder);

}  // namespace clscope
