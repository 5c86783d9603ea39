#include "engine/opencl/kernel_signature.h"

#include <utility>

namespace clscope {
namespace {

using NamedSize = std::pair<std::string_view, std::size_t>;

constexpr std::array<NamedSize, 11> kScalars{{{"char", 1},
                                              {"uchar", 1},
                                              {"short", 2},
                                              {"ushort", 2},
                                              {"half", 2},
                                              {"int", 4},
                                              {"uint", 4},
                                              {"float", 4},
                                              {"long", 8},
                                              {"ulong", 8},
                                              {"double", 8}}};

// A vector of three takes the room of four.
constexpr std::array<NamedSize, 6> kWidths{{{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}}};

std::string qualifiers(const KernelParameter& parameter) {
  if (parameter.access == ImageAccess::ReadOnly) return "read_only ";
  if (parameter.access == ImageAccess::WriteOnly) return "write_only ";
  if (parameter.access == ImageAccess::ReadWrite) return "read_write ";
  const std::string constness = parameter.is_const ? "const " : "";
  if (parameter.space == AddressSpace::Global) return "global " + constness;
  if (parameter.space == AddressSpace::Local) return "local " + constness;
  return parameter.space == AddressSpace::Constant ? "constant " : "";
}

}  // namespace

std::size_t builtin_type_bytes(std::string_view type) {
  for (const auto& [scalar, bytes] : kScalars) {
    if (!type.starts_with(scalar)) continue;
    for (const auto& [suffix, width] : kWidths) {
      if (type.substr(scalar.size()) == suffix) return bytes * width;
    }
  }
  return 0;
}

std::string declaration(const KernelSignature& signature) {
  std::string list;
  for (const KernelParameter& parameter : signature.parameters) {
    if (!list.empty()) list += ", ";
    list += parameter.type.empty() ? "?" : qualifiers(parameter) + parameter.type + " " + parameter.name;
  }
  return signature.name + "(" + list + ")";
}

}  // namespace clscope
