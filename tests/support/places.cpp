#include "tests/support/places.h"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "engine/system/files/paths.h"

namespace clscope::test {

namespace fs = std::filesystem;

fs::path source_folder() { return environment_variable("CLSCOPE_TEST_SOURCE").value_or(SOURCE_DIR); }
fs::path build_folder() { return environment_variable("CLSCOPE_TEST_BUILD").value_or(BINARY_DIR); }

std::optional<fs::path> public_data() {
  const char* folder = std::getenv("CLSCOPE_TEST_DATA");
  if (folder == nullptr || !fs::is_directory(folder)) return std::nullopt;
  return folder;
}

void use_private_home() {
  static const ScratchFolder home;
  setenv("XDG_CONFIG_HOME", (home.path() / "config").c_str(), 1);
  setenv("XDG_DATA_HOME", (home.path() / "data").c_str(), 1);
  setenv("XDG_STATE_HOME", (home.path() / "state").c_str(), 1);
  // Compiled programs are shared by all test programs, since a build takes a second.
  setenv("CLSCOPE_CACHE_DIR", (build_folder() / "tests/program-cache").c_str(), 0);
  setenv("CLSCOPE_CLI", (build_folder() / "bin/clscope-cli").c_str(), 0);
}

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "clscope-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::write(const std::string& name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace clscope::test
