#include "engine/opencl/include_option.h"

namespace clscope {

std::string include_option(const std::filesystem::path& folder) {
  // Not every driver understands quotes, so they are used only where there is no other way.
  const bool has_blank = folder.native().find(' ') != std::string::npos;
  return has_blank ? "-I \"" + folder.string() + "\"" : "-I " + folder.string();
}

}  // namespace clscope
