#include "app/cli/remote_watch.h"

#include <algorithm>
#include <cstdlib>

#include "app/cli/terminal.h"
#include "engine/opencl/handles.h"

namespace clscope::cli {

std::jthread watch_remote_devices(std::vector<std::shared_ptr<Context>> contexts) {
  std::erase_if(contexts, [](const auto& context) { return !context->is_remote(); });
  if (contexts.empty()) return {};
  return std::jthread([contexts = std::move(contexts)](const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kLook{20};
    constexpr std::chrono::seconds kGrace{3};  // for the engine to fail in good order
    for (std::chrono::milliseconds waited{}; !stop.stop_requested(); std::this_thread::sleep_for(kLook)) {
      const auto lost =
          std::ranges::find_if(contexts, [](const auto& context) { return !context->reachable(); });
      waited = lost == contexts.end() ? std::chrono::milliseconds{} : waited + kLook;
      if (waited < kGrace) continue;
      print_note("error: the connection to " + (*lost)->device_name() + " is lost");
      std::_Exit(1);
    }
  });
}

}  // namespace clscope::cli
