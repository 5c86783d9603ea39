// Asks the compiler what type names stand for, under the macros, includes and options of one build.
#pragma once

#include <functional>
#include <map>

#include "engine/child/source/struct_members.h"
#include "engine/launch/cl_type.h"
#include "engine/opencl/program.h"

namespace clscope {

struct Alias {
  std::optional<ClType> type;  // a struct has its fields, where the source shows them all
  bool sampler = false;
};
using Aliases = std::map<std::string, Alias>;

// Builds the user's source with that text after it. Throws BuildError.
using BuildWith = std::function<std::vector<KernelSignature>(const std::string& addition)>;

// The answers are the lengths in the parameter types of empty kernels, so nothing is run.
// Gives none where a type is incomplete.
Aliases resolve_aliases(const std::map<std::string, Member>& types, const Context& context,
                        const BuildWith& build);

}  // namespace clscope
