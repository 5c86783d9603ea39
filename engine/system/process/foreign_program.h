// Lets a ChildProcess become a program that is not clscope's own, and that still ends with its parent.
#pragma once

#include <string>
#include <vector>

#include "engine/system/process/parent_link.h"

namespace clscope {

// The task's one message. Afterwards the program reads what send_input() gives, and both its outputs arrive
// at on_errors. It is killed when the thread that started it ends.
struct ForeignProgram {
  static constexpr std::string_view kTask = "foreign-program";
  static constexpr std::string_view kKind = "program";
  std::vector<std::string> arguments;  // from its path on
  std::string folder;                  // in which it runs
};
void serialize(auto& archive, ForeignProgram& program) { archive(program.arguments, program.folder); }

ChildTask foreign_program_task();

}  // namespace clscope
