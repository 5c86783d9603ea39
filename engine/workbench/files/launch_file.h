// Launches from files: a kernel's sources, a built-in sample, or a saved launch (see docs/formats.md).
#pragma once

#include <vector>

#include "engine/launch/launch.h"

namespace clscope {

inline constexpr std::string_view kLaunchExtension = ".cllaunch";

// A source, SPIR-V or a driver's binary, by its first bytes and its name. Throws Error.
ProgramCode open_program(const std::filesystem::path& file);
SourceUnit open_source_unit(const std::filesystem::path& file);

// By its extension, a saved launch or a program with nothing else filled in.
Launch open_launch(const std::filesystem::path& file);

// A source is stored by its relative path, and as text too where the file does not hold that text.
std::string launch_json(const Launch& launch, const std::filesystem::path& folder);
// Throws Error for anything but a launch of a known version.
Launch launch_from_json(std::string_view json, const std::filesystem::path& folder);

// Throws Error unless the name ends in .cllaunch, and where the file is one that the launch reads.
void save_launch(const Launch& launch, const std::filesystem::path& file);

// Its sources, their headers and its data files: what no output may replace.
std::vector<std::filesystem::path> files_read_by(const Launch& launch);

// Calls `change` for each fill and each argument's text.
template <class AnyLaunch, class Change>
void for_each_text(AnyLaunch& launch, Change change) {
  for (auto* texts : {&launch.buffers, &launch.expected, &launch.captured}) {
    for (auto& [name, text] : *texts) change(text);
  }
  for (auto& step : launch.steps) {
    for (auto& [name, text] : step.arguments) change(text);
  }
}

}  // namespace clscope
