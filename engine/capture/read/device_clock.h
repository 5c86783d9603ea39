// Puts a device's time stamps on the host's clock.
#pragma once

#include <span>
#include <vector>

#include "engine/capture/capture.h"

namespace clscope::capture {

struct StampedCommand {
  Command* command;
  const record::DeviceTimes* times;
};

// For the commands of one device in one process.
//
// A command is stamped as queued during its call, which bounds the offset between the two clocks from both
// sides. The bounds of consecutive commands are intersected until drift makes that impossible, and each such
// stretch gets one offset: the one that the same clock would have (`origin_ns`) if that fits, else the
// middle.
void place_on_host_clock(std::span<const StampedCommand> commands, const Capture& capture,
                         std::uint64_t origin_ns);

}  // namespace clscope::capture
