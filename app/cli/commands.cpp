#include "app/cli/commands.h"

#include <map>

#include "engine/cache/program_cache.h"

namespace clscope::cli {

std::string Option::value_text() const {
  std::string text;
  for (const std::string& choice : choices) text += (text.empty() ? "" : "|") + choice;
  return choices.empty() ? value_name : text;
}

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(capture_command());
  commands.push_back(inspect_command());
  for (Command& command : recording_commands()) commands.push_back(std::move(command));

  commands.push_back(devices_command());
  commands.push_back(doctor_command());
  commands.push_back(bench_device_command());

  commands.push_back(describe_command());

  commands.push_back(query_command());

  commands.push_back(run_command());
  commands.push_back(tune_command());
  commands.push_back(test_command());

  commands.push_back(cache_list_command());
  commands.push_back(cache_warm_command());
  commands.push_back(cache_clear_command());
  commands.push_back(bench_overhead_command());

  commands.push_back(completion_command());
  commands.push_back(manual_command());
  return commands;
}

std::string group_summary(const std::string& name) {
  static const std::map<std::string, std::string> kSummaries = {
      {"bench", "Measure a device, or the cost of an OpenCL call"},
      {"cache", "List, fill or clear the cache of compiled programs"},
      {"recording", "Start or stop the recording of a program that is running"}};
  return kSummaries.at(name);
}

// Whoever asks for a log of the stores waits for them.
double store_patience_seconds(const Invocation& call) { return call.session.cache().verbose() ? 600 : 0.5; }

std::vector<Option> shared_options(Invocation& call) {
  return {
      {"--device", "TEXT",
       "gpu, cpu, a position in the ranking or part of a name; query and devices take several",
       &call.device_texts},
      {"--json", "", "Print the result as one JSON document", &call.json},
      {"--verbose", "", "Log each cache look-up and store, and build logs, to standard error", &call.verbose},
  };
}

}  // namespace clscope::cli
