#include "engine/system/arrow_program.h"

#include "engine/system/environment.h"
#include "engine/system/own_files.h"
#include "engine/system/paths.h"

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
