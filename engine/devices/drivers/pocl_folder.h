// PoCL compiles through files in a folder under the user's home. Where it cannot write there it offers no
// device, fails every build or aborts, so it is given another.
#pragma once

#include <filesystem>
#include <string>

#include "engine/devices/device_info.h"

namespace clscope {

inline constexpr const char* kPoclFolderVariable = "POCL_CACHE_DIR";

struct PoclFolder {
  std::filesystem::path usual;
  std::string fault;                 // of the usual one: "is full"; empty where it works
  std::filesystem::path substitute;  // empty where none is needed, or none works either

  bool is_hopeless() const { return !fault.empty() && substitute.empty(); }
  // Where there is a fault.
  Problem problem(const std::string& driver) const;
};

// Creates the substitute, if one is needed.
PoclFolder pocl_folder();

}  // namespace clscope
