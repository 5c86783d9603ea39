// The user's folders and this program's place.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "engine/system/process/environment.h"

namespace clscope {

// $TMPDIR, by default /tmp.
std::filesystem::path temporary_root();

// $CLSCOPE_CACHE_DIR, by default ~/.cache/clscope. It may not exist yet.
std::filesystem::path cache_folder();

// ~/.local/state/clscope, for what must outlive a crash. It may not exist yet.
std::filesystem::path state_folder();

// Creates what is missing of the path, for this user alone. Throws Error.
void create_private_folder(const std::filesystem::path& folder);

std::filesystem::path this_program();
// The shared library that holds the engine, or else this program.
std::filesystem::path engine_file();
bool is_executable(const std::filesystem::path& file);
std::optional<std::filesystem::path> find_on_path(std::string_view name);

// A new private folder, removed with its contents when this object goes.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clscope
