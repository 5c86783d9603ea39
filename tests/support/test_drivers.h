// A private folder of .icd files, for $OCL_ICD_VENDORS or DiscoveryOptions::vendors.
#pragma once

#include <string>
#include <string_view>

#include "tests/support/places.h"

namespace clscope::test {

class TestDrivers {
 public:
  // Registers a copy of the test driver as NAME.icd, and gives that library's path. The description's
  // language is in tests/driver/description.h.
  std::string add(const std::string& name, std::string_view description) const;
  // The same with a description from tests/driver/examples.
  std::string add_example(const std::string& name) const;

  // Registers any library as NAME.icd.
  void add_library(const std::string& name, const std::string& library) const;
  void add_pocl() const { add_library("pocl", "libpocl.so.2"); }

  std::string folder() const { return folder_.path(); }

 private:
  ScratchFolder folder_;
};

}  // namespace clscope::test
