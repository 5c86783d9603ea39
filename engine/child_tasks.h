// Lets a program serve as the child process for driver probes and kernel runs.
#pragma once

namespace clscope {

// Call it first in main(). Where the arguments are "--child TASK", it runs that task and never returns.
void run_child_if_asked(int argc, const char* const* argv);

}  // namespace clscope
