#include "engine/system/programs/arrow_program.h"

#include "engine/system/files/paths.h"
#include "engine/system/process/environment.h"
#include "engine/system/programs/own_files.h"

namespace clscope {

std::optional<std::filesystem::path> find_arrow_importer() {
  constexpr std::string_view kProgram = "clscope-arrow";
  if (const std::optional<std::string> chosen = environment_variable("CLSCOPE_ARROW_IMPORTER")) {
    return is_executable(*chosen) ? std::optional<std::filesystem::path>(*chosen) : std::nullopt;
  }
  if (auto own = find_own_file(kProgram)) return own;
  return find_on_path(kProgram);
}

}  // namespace clscope
