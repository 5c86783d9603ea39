// Reads what compilers and disassemblers write: NVIDIA's verbose log, PTX, and objdump's listing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clscope {

struct CodeLine {
  std::string text;
  int source_line = 0;  // in the program's own source; 0 where it is unknown or elsewhere
};

struct AssemblerReport {
  std::optional<std::uint64_t> registers;
  std::optional<std::uint64_t> spill_bytes;  // of the stores
  std::optional<std::uint64_t> stack_bytes;
  std::uint64_t local_bytes = 0;  // of the kernel's own variables
};

// From the log of a build with -cl-nv-verbose.
AssemblerReport assembler_report(std::string_view log, const std::string& kernel);

// The kernel and the functions that are not kernels, without the directives for debuggers.
std::vector<CodeLine> lines_of_ptx(std::string_view ptx, const std::string& kernel);

// The function that runs a work-group, from PoCL's library for one kernel.
std::vector<CodeLine> lines_of_objdump(std::string_view listing, const std::string& kernel);

}  // namespace clscope
