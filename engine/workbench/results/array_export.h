// Writes a buffer to a file that @FILE reads back.
#pragma once

#include <filesystem>

#include "engine/job/progress.h"
#include "engine/workbench/results/named_array.h"

namespace clscope {

// Throws LaunchError for a name whose ending promises a format that is not written.
void require_export_format(const std::filesystem::path& file);

// By the name's ending: .csv, .tsv, .json, .npy, .png, or the bytes themselves for .bin and .raw; CSV for
// any other. The file is replaced only once it is complete. Gives a warning, or nothing.
std::string export_array(const NamedArray& array, const std::filesystem::path& file,
                         const Progress& progress = {});

}  // namespace clscope
