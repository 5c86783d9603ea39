// Turns PTX, which NVIDIA's driver gives as a program's binary, into the machine code that it also accepts.
#pragma once

#include <string>

namespace clscope {

// Uses the assembler in the driver's own libcuda, for a card of this compute capability. Throws Error.
std::string assemble_ptx(const std::string& ptx, int major, int minor);

}  // namespace clscope
