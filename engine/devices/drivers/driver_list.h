// The OpenCL drivers that this machine has: those registered with the ICD loader, and known ones that are
// not.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

struct Driver {
  std::string name;            // "pocl.icd", or the library's file name where no .icd file names it
  std::string library;         // as dlopen takes it
  std::filesystem::path file;  // the library with links resolved; empty where it was not found
  std::filesystem::path icd;   // empty where there is none
  bool unregistered = false;
  bool in_filenames = false;  // $OCL_ICD_FILENAMES names it
};

struct DriverList {
  std::vector<Driver> drivers;    // each library once
  std::vector<Problem> problems;  // of the registration itself
};

// `vendors` stands in for $OCL_ICD_VENDORS where it is not empty.
DriverList find_drivers(std::string vendors = {});

// How the problem of a folder without drivers begins.
inline constexpr std::string_view kNothingRegistered = "No .icd file registers an OpenCL driver here";

// Where the ICD loader looks when no variable says otherwise.
inline constexpr const char* kSystemVendorsFolder = "/etc/OpenCL/vendors";

}  // namespace clscope
