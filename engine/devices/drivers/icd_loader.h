// Starts the ICD loader on a private list of drivers, and gives the handles of their platforms and devices.
#pragma once

#include <string>
#include <vector>

#include "engine/devices/device_info.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): OpenCL's own names
struct _cl_platform_id;
struct _cl_device_id;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace clscope {

// The user's own $OCL_ICD_VENDORS and $OCL_ICD_FILENAMES; empty where unset.
struct LoaderVariables {
  std::string vendors;
  std::string filenames;
};
LoaderVariables loader_variables();

// The loader reads its list once in a process, so only the first call counts. A driver that is found later
// still works, since the loader passes each call on through the object that it is given.
void start_icd_loader(const std::vector<std::string>& libraries);

// Loads the driver. These throw Error; a driver that has nothing gives an empty list.
std::vector<_cl_platform_id*> platforms_of(const std::string& library);
std::vector<_cl_device_id*> devices_of(_cl_platform_id* platform);

}  // namespace clscope
