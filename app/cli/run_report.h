// Prints what `clscope-cli run` found, for people or as JSON.
#pragma once

#include "engine/workbench/results/comparison.h"

namespace clscope::cli {

struct RunReport {
  std::string source_name;
  RunResult result;
  std::string printed;  // kept for JSON only; people see it as it comes
  bool checked = false;
  std::optional<Comparison> comparison;
};

void print_run(const RunReport& report, bool json);
void print_sweep(const SweepResult& sweep, bool json);

}  // namespace clscope::cli
