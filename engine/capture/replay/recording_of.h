// Captured launches as a Recording, which can be run, checked, edited and saved like any other.
#pragma once

#include "engine/capture/capture.h"
#include "engine/launch/recording.h"

namespace clscope::capture {

// Recording the program again, with snapshot_choices(), would help.
class NoSnapshot : public Error {
 public:
  using Error::Error;
};

// `count` launches from `first` on, as a pipeline. A later one needs no snapshot of its own if the earlier
// ones give it all its buffers. Throws an Error that says why they cannot be replayed.
Recording recording_of(const Capture& capture, Index first, std::size_t count = 1);

// With its headers, and every part that was linked into it. Throws Error.
ProgramCode code_of(const Capture& capture, Index build);

// The values of --snapshot that keep those launches, with blanks between.
std::string snapshot_choices(const Capture& capture, Index first, std::size_t count);

// "12", "blur" for its first with a snapshot, "blur:3"; or two of those around "..". Throws Error.
struct LaunchRange {
  Index first = 0;
  std::size_t count = 1;
};
LaunchRange find_launches(const Capture& capture, std::string_view text);

// The headers come with the program, and those folders may hold others on this machine.
std::string without_include_folders(const std::string& options);

// As CaptureOrigin::program_digest has it.
std::string digest_text(std::uint64_t build_identity);

}  // namespace clscope::capture
