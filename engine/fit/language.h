// Holds a program against a device's compiler: the language's version, extensions and optional features.
#pragma once

#include "engine/fit/verdict.h"
#include "engine/launch/source_needs.h"

namespace clscope::fit {

// What that device's compiler defines under those options.
Symbols macros_of(const DeviceInfo& device, std::string_view options);

void check_source(const ProgramSource& source, const SourceNeeds& needs, Verdict& verdict);
void check_spirv(const ProgramSource& module, Verdict& verdict);

}  // namespace clscope::fit
