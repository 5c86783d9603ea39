// What the driver makes of each step's kernel: registers, memory, occupancy and the generated code.
#pragma once

#include "engine/profile/compiler_output.h"
#include "engine/profile/occupancy.h"
#include "engine/workbench/workbench.h"

namespace clscope {

// Nothing for what the driver does not tell.
struct KernelResources {
  std::uint64_t local_bytes = 0;                                       // of a work-group
  std::optional<std::uint64_t> registers, spill_bytes, private_bytes;  // of a work-item
  std::optional<Occupancy> occupancy;
  std::string code_language;  // "PTX" or "machine code"
  std::vector<CodeLine> code;
};

// Adds to each step's, of a fitted recording. Drivers report only on what they really compile, so this takes
// a build that no cache answers; a CPU's is asked only for the sake of the code. Throws Error.
void ask_driver(std::vector<KernelResources>& steps, const Recording& recording, const DeviceInfo& device,
                bool wants_code, const Progress& progress);

}  // namespace clscope
