// Turns the texts of a launch into the typed values of a recording, within the device's limits.
#pragma once

#include "engine/launch/launch.h"
#include "engine/workbench/arguments/array_text.h"

namespace clscope {

// The launch must be settled(). Throws an error that names the argument: LaunchError where its text is
// missing or does not parse.
Recording recording_of(const Launch& launch, const std::vector<ProgramOutline>& outlines,
                       ArraySources& sources);

// What the step's sizes may name: macros, integer arguments, and a captured launch's own sizes.
Symbols symbols_of(const Launch& launch, const LaunchStep& step, const ProgramOutline& outline);

// Of a text with "sub:PARENT:OFFSET:BYTES", the parent's name.
std::optional<std::string_view> parent_in(std::string_view text);

}  // namespace clscope
