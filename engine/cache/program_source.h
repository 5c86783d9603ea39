// What a program is built from.
#pragma once

#include <filesystem>
#include <string>

namespace clscope {

struct ProgramSource {
  std::string routine;    // "select"
  std::string precision;  // "u32"
  std::string source;
  std::string options;
  std::filesystem::path folder;  // where its #include lines are looked up; empty for a built-in

  bool operator==(const ProgramSource&) const = default;
};

}  // namespace clscope
