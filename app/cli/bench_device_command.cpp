#include <memory>

#include "app/cli/commands.h"
#include "app/cli/device_text.h"
#include "app/cli/terminal.h"
#include "engine/devices/measure/measure_device.h"

namespace clscope::cli {
namespace {

int execute_bench_device(const std::optional<std::string>& save, Invocation& call) {
  DeviceReport report;
  for (const DeviceInfo& device : call.session.active_devices(call.progress)) {
    report.devices.push_back({device, measure_device(call.session.cache(), *call.session.context_of(device),
                                                     device, call.progress)});
    clear_progress();
    if (!call.json) print((report.devices.size() > 1 ? "\n" : "") + measurement_text(report.devices.back()));
  }
  if (call.json) print(report_json(report));
  if (save) save_report(*save, report);
  return 0;
}

}  // namespace

Command bench_device_command() {
  const auto save = std::make_shared<std::optional<std::string>>();
  return {
      "bench device",
      "Measure bandwidth, transfers, arithmetic and launch latency",
      {{"--save", "FILE", "Also save a report: Markdown if the name ends in .md, otherwise JSON",
        save.get()}},
      [save](Invocation& call) { return execute_bench_device(*save, call); },
      "The results are remembered, and go into the reports of \"clscope-cli devices\" and of the window."};
}

}  // namespace clscope::cli
