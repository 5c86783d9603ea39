#include "engine/launch/source_needs.h"

#include "engine/opencl/build_options.h"

namespace clscope {

Symbols compiler_macros(std::string_view device_version, std::string_view options, bool has_images,
                        std::span<const std::string> extensions) {
  const auto version = [](std::string_view text) {  // "OpenCL 1.2" or "CL1.2"
    const std::size_t dot = text.find('.');
    return dot == std::string_view::npos || dot == 0 || dot + 1 == text.size()
               ? "120"
               : std::string{text[dot - 1], text[dot + 1], '0'};
  };
  const std::vector<std::string> standards = option_values(options, {"-cl-std="});
  Symbols macros{{"__OPENCL_VERSION__", version(device_version)},
                 {"__OPENCL_C_VERSION__", version(standards.empty() ? "" : standards.back())},
                 {"__ENDIAN_LITTLE__", "1"},
                 {"__clang__", "1"}};
  for (const std::string_view each : {"1_0", "1_1", "1_2", "2_0", "3_0"})
    macros["CL_VERSION_" + std::string(each)] = std::string{each[0], each[2], '0'};
  if (has_images) macros["__IMAGE_SUPPORT__"] = "1";
  for (const std::string& name : extensions) {
    if (!name.empty()) macros.emplace(name, "1");
  }
  return macros;
}

}  // namespace clscope
