// Records a program from its start to its exit, and steers a recording that is under way.
#pragma once

#include "engine/capture/capture.h"
#include "engine/capture/record/capture_options.h"
#include "engine/capture/record/request_server.h"

namespace clscope::capture {

// Takes this process over as GuardedProgram does. Throws CannotStart or Error before the program runs, and
// then has changed no file; afterwards, trouble is a note in the capture.
// `answer` serves the recorder where the options ask for the cache or for replacements.
Exit record_program(const CaptureOptions& options, const AnswerRequest& answer);

// Pauses, resumes or stops the recording into that file; the program runs on. Throws Error if there is none.
void set_recording_state(const std::filesystem::path& path, State state);

// Sends a signal to the program that is being recorded into that file, if there is one.
void signal_recorded_program(const std::filesystem::path& path, int signal);

}  // namespace clscope::capture
