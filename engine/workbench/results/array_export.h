// Writes a buffer to a file that @FILE reads back.
#pragma once

#include <filesystem>

#include "engine/job/progress.h"
#include "engine/workbench/results/run_result.h"

namespace clscope {

// NumPy for a name that ends in .npy, the bytes themselves for .bin or .raw, and otherwise CSV with a
// column for each lane. The file is replaced only once it is complete.
void export_array(const NamedArray& array, const std::filesystem::path& file, const Progress& progress = {});

}  // namespace clscope
