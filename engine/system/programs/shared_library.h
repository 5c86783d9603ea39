// Finding and loading shared libraries.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace clscope {

// The file that loading this name or path would read, with links resolved. Nothing is loaded.
std::optional<std::filesystem::path> find_shared_library(const std::string& name);

// Loads the library for good and gives the symbol, or null where it has none. Throws an Error with the
// dynamic linker's own words where the library cannot be loaded.
void* load_symbol(const std::string& library, const char* symbol);

}  // namespace clscope
