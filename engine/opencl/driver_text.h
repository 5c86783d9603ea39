// Drivers pad their strings with NULs and blanks.
#pragma once

#include <string>
#include <string_view>

#include "engine/text/ascii.h"

namespace clscope {

inline std::string trim_driver_text(std::string_view text) {
  return std::string(trimmed(text.substr(0, text.find('\0'))));
}

}  // namespace clscope
