// Rewrites a capture whose recording has ended: compressed, each blob once, and its call stacks with names.
#pragma once

#include <filesystem>

namespace clscope::capture {

// Throws Error, and then leaves the file as it was, which is readable too.
void pack_capture(const std::filesystem::path& path);

}  // namespace clscope::capture
