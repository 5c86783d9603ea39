// Where in the program a call came from.
#pragma once

#include "app/recorder/output.h"

namespace clscope::recorder {

// The id of the first frames outside the recorder and the loader. Each distinct stack is written once.
Id current_stack();

}  // namespace clscope::recorder
