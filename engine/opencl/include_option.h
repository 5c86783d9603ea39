// The build option that adds a folder to the search for included files.
#pragma once

#include <filesystem>
#include <string>

namespace clscope {

std::string include_option(const std::filesystem::path& folder);

}  // namespace clscope
