#include "engine/workbench/files/launch_file.h"

#include <fmt/core.h>

#include "engine/export/csv_export.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/limited_read.h"
#include "engine/text/pieces.h"
#include "engine/workbench/arguments/array_file.h"
#include "engine/workbench/files/source_file.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kLongestLaunch = std::uint64_t{1} << 30;
constexpr std::uint64_t kLongestProgram = 256 << 20;

}  // namespace

ProgramCode open_program(const fs::path& file) {
  const fs::path whole = fs::absolute(file).lexically_normal();
  ProgramCode code{{.routine = whole.filename(), .folder = whole.parent_path()}, whole};
  const bool is_compiled =
      is_one_of(extension_of(file), {".spv", ".bin", ".clbin", ".ptx", ".cubin", ".pocl"});
  std::string bytes =
      is_compiled ? read_limited(file, kLongestProgram, "a program") : read_source_bytes(file);
  if (bytes.starts_with("\x03\x02\x23\x07") || extension_of(file) == ".spv") {
    code.form = ProgramForm::Spirv;
  } else if (is_compiled || bytes.starts_with("poclbin")) {
    code.form = ProgramForm::Binary;
  }
  code.main.source = code.form == ProgramForm::Source ? source_text(bytes, file) : std::move(bytes);
  return code;
}

SourceUnit open_source_unit(const fs::path& file) {
  return {file.filename(), read_source(file), {}, fs::absolute(file).lexically_normal()};
}

Launch open_launch(const fs::path& file) {
  if (extension_of(file) != kLaunchExtension) {
    Launch launch;
    launch.programs.front() = open_program(file);
    return launch;
  }
  const std::string text = source_text(read_limited(file, kLongestLaunch, "a launch"), file);
  try {
    return launch_from_json(text, fs::absolute(file).lexically_normal().parent_path());
  } catch (const Error& error) {
    throw Error(fmt::format("cannot open {}: {}", file.string(), error.what()));
  }
}

void save_launch(const Launch& launch, const fs::path& file) {
  if (file.extension() != kLaunchExtension)
    throw LaunchError(fmt::format("a launch's name must end in {}", kLaunchExtension));
  refuse_to_replace_input(file, files_read_by(launch));
  const std::string json = launch_json(launch, file.parent_path());
  if (json.size() > kLongestLaunch) throw Error("with its data the launch is larger than 1 GiB, the limit");
  replace_file(file, json);
}

std::vector<fs::path> files_read_by(const Launch& launch) {
  std::vector<fs::path> files;
  for (const ProgramCode& program : launch.programs)
    std::ranges::move(files_of(program), std::back_inserter(files));
  for_each_text(launch, [&](const std::string& text) {
    try {
      if (const auto named = file_text_in(text))
        files.push_back(file_and_column(*named, launch.data_folder).first);
    } catch (const Error&) {
      return;  // what is not there cannot be replaced
    }
  });
  return files;
}

}  // namespace clscope
