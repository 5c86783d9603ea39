// Prints what `clscope-cli tune` and `run --sweep` found, for people or as JSON.
#pragma once

#include "engine/tune/tune_result.h"

namespace clscope::cli {

void print_tuning(TuneResult result, bool json);
void print_sweep(TuneResult result, bool json);

}  // namespace clscope::cli
