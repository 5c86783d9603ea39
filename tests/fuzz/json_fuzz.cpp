// JSON in each of its shapes.
#include "tests/fuzz/fuzzed_import.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<clscope::ImportSetting> settings{{"format", "json"},      {"lenient", "a"},
                                                            {"type", "a=timestamp"}, {"null", "1"},
                                                            {"table", "data"},       {"nested", "skip"}};
  clscope::test::import_fuzzed({data, size}, settings);
  return 0;
}
