// NumPy files, archives of them, and raw dumps.
#include "tests/fuzz/fuzzed_import.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<clscope::ImportSetting> settings{
      {"format", "npy"},      {"element-type", "float16be"}, {"element-type", "uint64"},
      {"type", "value=text"}, {"type", "value=integer"},     {"null", "1"}};
  clscope::test::import_fuzzed({data, size}, settings);
  return 0;
}
