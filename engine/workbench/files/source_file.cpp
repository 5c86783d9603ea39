#include "engine/workbench/files/source_file.h"

#include "engine/job/error.h"
#include "engine/system/files/limited_read.h"
#include "engine/text/encoding.h"

namespace clscope {

std::string read_source_bytes(const std::filesystem::path& file) {
  constexpr std::uint64_t kLongestSource = 16 << 20;
  return read_limited(file, kLongestSource, "a kernel's source");
}

std::string source_text(std::string_view bytes, const std::filesystem::path& file) {
  std::string text;
  try {
    text = decoded(bytes);
  } catch (const Error& error) {
    throw Error("cannot read " + file.string() + ": " + error.what());
  }
  if (text.find('\0') != std::string::npos)
    throw Error(file.string() + " is a binary file, not OpenCL C source");
  return text;
}

bool file_holds(const std::filesystem::path& file, const std::string& source) {
  try {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) && read_source(file) == source;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace clscope
