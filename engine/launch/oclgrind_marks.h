// Lines that are put among Oclgrind's reports on standard error, to say what the addresses in them mean.
#pragma once

namespace clscope {

// "STEP": the reports that follow are of this step.
inline constexpr const char* kStepMark = "clscope-step ";
// "BUFFER ADDRESS": where the simulator put a buffer of the recording.
inline constexpr const char* kGlobalMark = "clscope-global ";
// "NAME ADDRESS BYTES LENGTH...": a local variable with the length of each of its dimensions, or the
// local argument "#POSITION". The plugin writes these.
inline constexpr const char* kLocalMark = "clscope-local ";

}  // namespace clscope
