#include <fmt/core.h>

#include <new>

#include "app/cli/commands.h"
#include "app/cli/parser.h"
#include "app/cli/terminal.h"
#include "engine/cache/program_cache.h"
#include "engine/console/console.h"
#include "engine/system/memory/heap.h"
#include "engine/system/process/terminal.h"

namespace clscope::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

void echo_console(Console& console, bool verbose) {
  console.add_listener([verbose](const ConsoleLine& line) {
    if (line.kind == LineKind::Printf || (line.kind == LineKind::Build && !verbose)) return;
    print_note(fmt::format("{}: {}", kind_name(line.kind), line.text));
  });
}

int run(Invocation& call, int argc, const char* const* argv) {
  const std::vector<Command> commands = all_commands();
  const Command* command = parse_arguments(commands, shared_options(call), argc, argv);
  if (command == nullptr) return 0;
  if (command->hands_over) return command->run(call);

  Session& session = call.session;
  session.console().capture_standard_output();
  echo_console(session.console(), call.verbose);
  if (call.verbose) session.cache().set_verbose(true);
  session.choose_devices(call.device_texts);
  cancel_on_interrupt(call.progress);

  const int status = command->run(call);
  clear_progress();
  session.cache().leave_pending(store_patience_seconds(call));
  return status;
}

int run_and_report(int argc, const char* const* argv) {
  try {
    Session session;
    Invocation call{session, Progress(show_progress)};
    return run(call, argc, argv);
  } catch (const UsageError& error) {
    print_note(fmt::format("error: {}\nRun with --help for more information.", error.what()));
    return kWrongCall;
  } catch (const std::bad_alloc&) {
    print_note("error: there is not enough memory for this");
  } catch (const std::exception& error) {
    print_note(fmt::format("error: {}", error.what()));
  }
  return kFailed;
}

}  // namespace
}  // namespace clscope::cli

int main(int argc, char** argv) {
  clscope::keep_freed_memory();
  const int status = clscope::cli::run_and_report(argc, argv);
  clscope::end_if_interrupted();
  return status;
}
