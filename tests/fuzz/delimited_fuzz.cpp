// Delimited text: compression, encodings, dialects, headers and types.
#include "tests/fuzz/fuzzed_import.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<clscope::ImportSetting> settings{
      {"uneven-rows", "keep"},      {"uneven-rows", "skip"},
      {"stray-lines", "keep"},      {"escape", "backslash"},
      {"quote", "single"},          {"separator", "blanks"},
      {"separator", "wide-blanks"}, {"separator", "none"},
      {"header-line", "0"},         {"header-line", "2"},
      {"last-line", "3"},           {"empty-rows", "keep"},
      {"text", "as-written"},       {"lenient", "a"},
      {"type", "a=integer"},        {"type", "a=decimal"},
      {"type", "a=float"},          {"type", "a=date"},
      {"type", "a=boolean"},        {"date-order", "year-first"},
      {"encoding", "shift_jis"}};
  clscope::test::import_fuzzed({data, size}, settings);
  return 0;
}
