// Where tests find the sources, the built programs and the public data, and where they write.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clscope::test {

// $CLSCOPE_TEST_SOURCE and $CLSCOPE_TEST_BUILD override them, for tests copied to another machine.
std::filesystem::path source_folder();
std::filesystem::path build_folder();

// $CLSCOPE_TEST_DATA; a test that needs it skips when there is none.
std::optional<std::filesystem::path> public_data();

// Keeps the test program and its children out of the user's cache and settings.
void use_private_home();

// A new empty folder, removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace clscope::test
