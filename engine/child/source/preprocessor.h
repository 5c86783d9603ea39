// A source with its includes and macros expanded, for what no driver tells: a struct's fields, how an image
// is read, the values of macros.
#pragma once

#include "engine/cache/program_source.h"
#include "engine/launch/expression.h"

namespace clscope {

struct ExpandedSource {
  std::string code;                  // without directives, comments and attributes
  Symbols macros;                    // those without parameters, as they stand at the end
  bool whole = false;                // false where some of it could not be expanded
  std::string attributed;            // the code with its attributes
  std::vector<std::string> enabled;  // extensions, by #pragma
  std::string error;                 // the first, without its place: "#error too old"
};

// By mcpp, in a process of its own. `predefined` stands for the driver's own macros.
ExpandedSource expand_source(const ProgramSource& source, Symbols predefined);

}  // namespace clscope
