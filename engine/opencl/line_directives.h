// NVIDIA's compiler reports places in the text that it was given, without regard to #line.
#pragma once

#include <string>
#include <string_view>

namespace clscope {

inline constexpr std::string_view kNvidiaSourceName = "<kernel>:";

// The log with each place that lies after a `#line 1 "NAME"` given in that file.
std::string with_line_directives(std::string log, std::string_view source);

}  // namespace clscope
