// Launches from files: a kernel's source, a built-in sample, or a saved launch (see docs/formats.md).
#pragma once

#include <vector>

#include "engine/launch/launch.h"
#include "engine/launch/program_outline.h"
#include "engine/workbench/arguments/array_text.h"

namespace clscope {

inline constexpr std::string_view kLaunchExtension = ".cllaunch";

// A source's text as UTF-8, without a byte-order mark. Throws Error for a file that is not text.
std::string read_source(const std::filesystem::path& file);

bool file_holds(const std::filesystem::path& file, const std::string& source);

// By its extension, a saved launch or a source with nothing else filled in.
Launch open_launch(const std::filesystem::path& file);

// The source is stored by its relative path, and as text too where the file does not hold that text.
std::string launch_json(const Launch& launch, const std::filesystem::path& folder);
// Throws Error for anything but a launch of a known version.
Launch launch_from_json(std::string_view json, const std::filesystem::path& folder);

// Throws Error unless the name ends in .cllaunch, which also keeps it from replacing a source.
void save_launch(const Launch& launch, const std::filesystem::path& file);

// Writes each "column:NAME" argument to a file beside `launch_file`, and has the launch read that instead.
Launch with_columns_in_files(Launch launch, const KernelOutline& kernel, ArraySources& sources,
                             const std::filesystem::path& launch_file);

struct KernelSample {
  std::string title;
  Launch launch;
};
std::vector<KernelSample> samples();

}  // namespace clscope
