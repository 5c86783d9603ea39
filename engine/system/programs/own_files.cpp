#include "engine/system/programs/own_files.h"

#include <fmt/core.h>

#include <vector>

#include "engine/job/error.h"
#include "engine/system/files/paths.h"

namespace clscope {

namespace fs = std::filesystem;

std::optional<fs::path> find_own_file(std::string_view name) {
  std::error_code ignored;
  std::vector<fs::path> folders;
  if (const auto chosen = environment_variable("CLSCOPE_CLI"))
    folders.push_back(fs::weakly_canonical(*chosen, ignored).parent_path());
  folders.push_back(this_program().parent_path());
  folders.push_back(engine_file().parent_path() / CLSCOPE_LIBDIR_TO_BINDIR);
  if (const auto found = find_on_path("clscope-cli"))
    folders.push_back(fs::weakly_canonical(*found, ignored).parent_path());
  for (const fs::path& folder : folders) {
    for (const fs::path& file : {folder / name, folder / "../lib/clscope" / name}) {
      if (fs::is_regular_file(file, ignored)) return fs::canonical(file, ignored);
    }
  }
  return std::nullopt;
}

fs::path own_file(std::string_view name, std::string_view purpose) {
  if (auto found = find_own_file(name)) return std::move(*found);
  throw Error(
      fmt::format("{} is needed {}. It comes with clscope-cli, which is neither beside {} nor on PATH; "
                  "set CLSCOPE_CLI to its path",
                  name, purpose, this_program().string()));
}

}  // namespace clscope
