// Reads the program's arguments into the options of the command that they name.
#pragma once

#include <vector>

#include "app/cli/command.h"

namespace clscope::cli {

// Returns null after printing --help or --version. Throws UsageError for a wrong call.
const Command* parse_arguments(const std::vector<Command>& commands,
                               const std::vector<Option>& shared_options, int argc, const char* const* argv);

}  // namespace clscope::cli
