// Finds the programs and libraries that come with clscope, in a build tree or an installation.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace clscope {

// Beside $CLSCOPE_CLI, this program, the engine's library or the clscope-cli on PATH, or in their
// lib/clscope.
std::optional<std::filesystem::path> find_own_file(std::string_view name);

// The same, but throws an Error that says what it is needed for, such as "to run kernels".
std::filesystem::path own_file(std::string_view name, std::string_view purpose);

}  // namespace clscope
