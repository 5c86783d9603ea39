// The program's two streams: results on standard output; warnings and the progress bar on standard error.
#pragma once

#include <string_view>

namespace clscope::cli {

// Writes results exactly as given. Use nothing else for them: a driver may own file descriptor 1.
// Throws Error when they cannot be written.
void print(std::string_view text);

// A line on standard error, with control characters made harmless; warn() starts it with "warning: ".
void print_note(std::string_view text);
void warn(std::string_view text);

// Draws nothing unless standard error is a terminal and the work has taken a moment.
void show_progress(std::string_view stage, double fraction);
void clear_progress();

}  // namespace clscope::cli
