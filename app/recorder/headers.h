// Finds the files that a source includes while they are still there, as a program may delete them at once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/capture/format/requests.h"

namespace clscope::recorder {

using capture::HeaderText;

// Adds to `headers`, which holds those given to clCompileProgram. Conditions are not evaluated, and a name
// in a macro is found only where it stands whole in a definition.
void add_included_files(std::string_view source, std::string_view options, std::vector<HeaderText>& headers);

}  // namespace clscope::recorder
