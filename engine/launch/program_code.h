// A user's program in any of its forms, with all that a build of it needs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/cache/program_source.h"

namespace clscope {

enum class ProgramForm : std::uint8_t { Source, Spirv, Binary };

struct SourceUnit {
  std::string name;
  std::string source;
  std::string options;         // besides the program's, where it is compiled by itself
  std::filesystem::path file;  // where it is kept, if anywhere

  bool operator==(const SourceUnit&) const = default;
};

struct ProgramCode {
  ProgramSource main;          // of SPIR-V or a binary, `source` holds the bytes
  std::filesystem::path file;  // where `main` is kept; empty for a sample, a cached or a captured program
  ProgramForm form = ProgramForm::Source;
  std::map<std::string, std::string> headers;  // by their names in #include; found before any on disk
  std::vector<SourceUnit> others;              // joined ahead of `main`, unless the program is linked
  std::optional<std::string> link_options;     // with them, each source is compiled and then all are linked

  bool operator==(const ProgramCode&) const = default;
};

// What the compiler is given: one source, or for a linked program `main` and then each of the others.
// The headers are written to a folder under `cache_folder` that is named by their digest. Throws Error.
std::vector<ProgramSource> compile_units(const ProgramCode& code, const std::filesystem::path& cache_folder);

// For a path in that folder the header's name, and any other path as it is.
std::string header_name_of(const std::string& path);

// The program with the text of every file that it includes, and with no path of this machine.
ProgramCode self_contained(ProgramCode code);

// Its files, and those that they include.
std::vector<std::filesystem::path> files_of(const ProgramCode& code);

// Why the program must not even be built before the user agrees; empty where building it is harmless.
std::string risk_of_building(const ProgramCode& code);

}  // namespace clscope
