#include "ui/panels/capture/console_feed.h"

#include <algorithm>

#include "engine/console/console.h"
#include "engine/text/ascii.h"

namespace clscope {

void CaptureConsoleFeed::feed(Console& console, const capture::Capture& capture) {
  const std::scoped_lock lock(mutex_);
  for (const capture::Build& build : capture.builds) {
    if (!build.log || !logs_.insert(build.log).second) continue;
    std::string log;
    try {
      log = capture.blob(build.log);
    } catch (const Error& error) {
      log = error.what();
    }
    if (trimmed(log).empty()) continue;
    console.write(LineKind::Build, build.device == capture::kNone ? "" : capture.devices[build.device].name,
                  "build " + std::to_string(&build - capture.builds.data() + 1), log);
  }
  const std::string device = capture.devices.empty() ? "" : capture.devices.front().name;
  const bool is_only_device =
      std::ranges::all_of(capture.devices, [&](const auto& other) { return other.name == device; });
  for (; printed_ < capture.printed.size(); ++printed_)
    console.stream(LineKind::Printf, is_only_device ? device : "", capture.path.filename().string(),
                   capture.printed[printed_].text);
  if (!capture.live) console.end_streams();
}

}  // namespace clscope
