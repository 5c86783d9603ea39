#include "tests/support/test_drivers.h"

#include "engine/system/files/mapped_file.h"

namespace clscope::test {

std::string TestDrivers::add(const std::string& name, std::string_view description) const {
  const std::string library = "lib" + name + ".so";
  const std::filesystem::path copy = folder_.path() / library;
  std::filesystem::copy_file(build_folder() / "tests/bin/libclscope_test_driver.so", copy,
                             std::filesystem::copy_options::skip_existing);
  folder_.write(library + ".txt", description);
  add_library(name, copy);
  return copy;
}

std::string TestDrivers::add_example(const std::string& name) const {
  return add(name, read_file(source_folder() / "tests/driver/examples" / (name + ".txt")));
}

void TestDrivers::add_library(const std::string& name, const std::string& library) const {
  folder_.write(name + ".icd", library + "\n");
}

}  // namespace clscope::test
