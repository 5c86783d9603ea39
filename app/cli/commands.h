// Every command of clscope-cli, each defined in the file of its name.
#pragma once

#include "app/cli/command.h"

namespace clscope::cli {

Command devices_command();
Command doctor_command();
Command capture_command();
std::vector<Command> recording_commands();
Command inspect_command();
Command describe_command();
Command query_command();
Command run_command();
Command tune_command();
Command test_command();
Command cache_list_command();
Command cache_warm_command();
Command cache_clear_command();
Command bench_device_command();
Command bench_overhead_command();
Command completion_command();
Command manual_command();

// How long a command waits for the cache once it has its result. The storing then goes on without it.
double store_patience_seconds(const Invocation& call);

}  // namespace clscope::cli
