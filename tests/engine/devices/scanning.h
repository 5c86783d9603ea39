// What the tests of devices share: a scan of a private folder of drivers, in a changed environment.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <ostream>

#include "engine/devices/device_directory.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/files/paths.h"
#include "tests/support/test_drivers.h"

namespace clscope {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
inline void PrintTo(const Property& property, std::ostream* out) {
  *out << property.name << " = " << property.value;
}
// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
inline void PrintTo(const Problem& problem, std::ostream* out) {
  *out << problem.driver << ": " << problem.message;
}

}  // namespace clscope

namespace clscope::test {

// Long enough for a healthy driver on a loaded machine.
inline constexpr std::chrono::minutes kNoHurry{5};

inline DeviceList scan(const TestDrivers& drivers) {
  return *DeviceDirectory({drivers.folder(), kNoHurry}).wait();
}

inline std::vector<std::string> names_of(const std::vector<DeviceInfo>& devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const DeviceInfo& device : devices) names.push_back(device.name);
  return names;
}

// The message of the Error that `action` throws; empty if it throws none.
template <class Action>
std::string failure_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

// Sets or, with null, unsets a variable for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name), before_(environment_variable(name)) {
    set(value);
  }
  ~ScopedVariable() { set(before_ ? before_->c_str() : nullptr); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  void set(const char* value) const { value != nullptr ? setenv(name_, value, 1) : unsetenv(name_); }

  const char* name_;
  std::optional<std::string> before_;
};

// The standard output of a shell command that sees only these drivers, and must succeed.
inline std::string output_of(const std::string& command, const TestDrivers& drivers) {
  const ScopedVariable vendors("OCL_ICD_VENDORS", drivers.folder().c_str());
  const ScratchFolder scratch;
  const std::string file = scratch.path() / "output";
  EXPECT_EQ(std::system((command + " >'" + file + "'").c_str()), 0);  // NOLINT(cert-env33-c)
  return read_file(file);
}

}  // namespace clscope::test
