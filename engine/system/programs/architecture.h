// The kind of processor that a program or a library is built for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace clscope {

// "64-bit x86"
std::string own_architecture();

// Nothing where this program could load the file, or where it is no ELF file.
std::optional<std::string> foreign_architecture(const std::filesystem::path& file);

}  // namespace clscope
