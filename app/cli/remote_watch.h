// Ends the program with an error when a remote device is lost and its driver never returns.
#pragma once

#include <memory>
#include <thread>
#include <vector>

namespace clscope {
class Context;
}

namespace clscope::cli {

// The engine stops waiting in the calls that are known to block on a lost device; this covers any other.
// The watch lasts as long as the result is kept, and is no thread at all without a remote device.
std::jthread watch_remote_devices(std::vector<std::shared_ptr<Context>> contexts);

}  // namespace clscope::cli
