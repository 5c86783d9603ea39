// What a command-line program needs of its terminal: its width and Ctrl+C.
#pragma once

#include "engine/job/progress.h"

namespace clscope {

// As it was when the program started, since a driver's output may be captured later.
bool output_is_terminal();

// 0 unless standard error is a terminal that can redraw a line.
int error_terminal_columns();

// Makes a write past `ulimit -f` fail with a message, instead of ending the program.
void report_file_size_limit_as_error();

// Does that too. Ctrl+C, a hang-up or a request to terminate cancels `progress`; the program ends two seconds
// later at most, or once a file that is being put in place is whole.
void cancel_on_interrupt(const Progress& progress);

// After such a signal, ends the program by that signal, as the shell expects. Otherwise returns.
void end_if_interrupted();

}  // namespace clscope
