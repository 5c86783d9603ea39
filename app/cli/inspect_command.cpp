#include "app/cli/capture_report.h"
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "engine/capture/views/chrome_trace.h"

namespace clscope::cli {

Command inspect_command() {
  struct Arguments {
    std::string file;
    std::optional<std::string> trace, other;
  };
  const auto given = std::make_shared<Arguments>();
  Command command{"inspect", "Show a capture's kernels, findings and printf"};
  command.options = {
      {"FILE", "", "A capture", &given->file, true},
      {"--trace", "OUT.json", "Also write it in Chrome's trace format, for Perfetto", &given->trace},
      {"--compare", "OTHER", "Compare it with another capture, kernel by kernel", &given->other},
  };
  command.run = [given](Invocation& call) {
    const capture::CapturePtr own = capture::read_capture(given->file, call.progress);
    const capture::CapturePtr other =
        given->other ? capture::read_capture(*given->other, call.progress) : nullptr;
    if (given->trace) capture::write_chrome_trace(*own, *given->trace, call.progress);
    clear_progress();
    for (const std::string& note : own->notes) warn(note);
    (call.json ? print_capture_json : print_capture)(*own, other.get());
    return 0;
  };
  command.details =
      "It runs nothing from the capture, and needs no OpenCL device. The query command takes a capture as "
      "tables.\n\n"
      "Examples:\n"
      "  clscope-cli inspect blur.clcapture\n"
      "  clscope-cli inspect after.clcapture --compare before.clcapture";
  return command;
}

}  // namespace clscope::cli
