#include "engine/system/process/foreign_program.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "engine/system/files/descriptor.h"
#include "engine/system/process/messages.h"

namespace clscope {
namespace {

void become_program(ParentLink& parent) {
  auto [arguments, folder] = expect<ForeignProgram>(parent.receive());
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && chdir(folder.c_str()) == 0 &&
      dup2(kLinkDescriptor, STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
    execv(pointers.front(), pointers.data());
  throw_system_error("cannot start " + arguments.front());
}

}  // namespace

ChildTask foreign_program_task() { return {ForeignProgram::kTask, become_program}; }

}  // namespace clscope
