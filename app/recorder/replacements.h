// For --use: another kernel, built in the program's own context, that is launched in place of the program's.
#pragma once

#include "app/recorder/kernels.h"
#include "app/recorder/queues.h"

namespace clscope::recorder {

// What is to be launched. Without a kernel, it is the program's own.
struct Substitute {
  cl_kernel kernel = nullptr;  // with the program's arguments set
  Id id = 0;
  Sizes global{}, local{};
  std::string refusal;  // why not, where a replacement has this kernel's name
};

Substitute find_substitute(Kernel& kernel, const Queue& queue, const record::Launch& launch);

}  // namespace clscope::recorder
