#include "engine/system/files/paths.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>

#include <cstdlib>

#include "engine/system/files/descriptor.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

fs::path user_folder(const char* variable, const char* under_home) {
  if (const auto chosen = environment_variable(variable); chosen && chosen->starts_with('/')) {
    return fs::path(*chosen) / "clscope";
  }
  if (const auto home = environment_variable("HOME")) return fs::path(*home) / under_home / "clscope";
  return temporary_root() / ("clscope-" + std::to_string(getuid())) / under_home;
}

}  // namespace

fs::path temporary_root() { return environment_variable("TMPDIR").value_or("/tmp"); }

fs::path cache_folder() {
  if (const auto chosen = environment_variable("CLSCOPE_CACHE_DIR")) return *chosen;
  return user_folder("XDG_CACHE_HOME", ".cache");
}

fs::path state_folder() { return user_folder("XDG_STATE_HOME", ".local/state"); }

void create_private_folder(const fs::path& folder) {
  std::error_code ignored;
  if (folder.empty() || fs::is_directory(folder, ignored)) return;
  create_private_folder(folder.parent_path());
  if (mkdir(folder.c_str(), S_IRWXU) == 0) return;
  const int code = errno;
  if (!fs::is_directory(folder, ignored)) throw_system_error("cannot create " + folder.string(), code);
}

fs::path this_program() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored);
}

fs::path engine_file() {
  static const char anchor = 0;
  Dl_info object{};
  link_map* loaded = nullptr;
  const bool found = dladdr1(&anchor, &object, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP) != 0;
  return found && loaded->l_name[0] != '\0' ? fs::path(loaded->l_name) : this_program();
}

bool is_executable(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::optional<fs::path> find_on_path(std::string_view name) {
  const std::string folders = environment_variable("PATH").value_or("/usr/bin") + ":";
  for (std::size_t start = 0, end = 0; start < folders.size(); start = end + 1) {
    end = folders.find(':', start);
    fs::path candidate = fs::path(folders.substr(start, end - start)) / name;
    if (end > start && is_executable(candidate)) return candidate;
  }
  return std::nullopt;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = temporary_root() / "clscope-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw_system_error("cannot create a folder in " + temporary_root().string());
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace clscope
