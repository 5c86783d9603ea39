// Prints what `clscope-cli run` found, for people or as JSON.
#pragma once

#include <functional>

#include "engine/workbench/results/run_result.h"

namespace clscope::cli {

class JsonWriter;

struct RunReport {
  std::vector<ProgramCode> programs;
  RunResult result;
  std::string printed;  // where it did not go to standard output as it came
  bool checked = false;
  std::function<void(JsonWriter&)> more_json;  // further keys of the document
};

// Notes are the text on standard error, for when standard output carries a buffer.
enum class ReportForm : std::uint8_t { Text, Json, Notes };

void print_run(const RunReport& report, ReportForm form);

}  // namespace clscope::cli
