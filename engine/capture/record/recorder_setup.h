// Gets the recorder into a program through the ICD loader's variables, and says why where it did not get in.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "engine/system/process/environment.h"

namespace clscope::capture {

// The user's environment, with the recorder in place of the drivers. Throws Error.
Environment recording_environment(const std::filesystem::path& capture, std::uint64_t identity);

// Why a process below `program` has loaded a driver without the recorder; empty while none has.
std::string find_unrecorded_driver(pid_t program);

// What is to be said of a program that the recorder never entered, where no driver was seen in it either.
std::string explain_absence(const std::string& program);

// How many processes that were started with that environment are still running.
int count_processes_of(std::uint64_t identity);

}  // namespace clscope::capture
