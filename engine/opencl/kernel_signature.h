// What a kernel takes and needs, as plain values that outlive its program.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

enum class AddressSpace : std::uint8_t { Unknown, Private, Global, Constant, Local };
enum class ImageAccess : std::uint8_t { None, ReadOnly, WriteOnly, ReadWrite };

// Empty and Unknown where the driver does not tell.
struct KernelParameter {
  std::string name;
  std::string type;  // as the driver spells it: "float4", "real*", "image2d_t"
  AddressSpace space = AddressSpace::Unknown;
  ImageAccess access = ImageAccess::None;
  bool is_const = false;

  bool operator==(const KernelParameter&) const = default;
};

struct KernelSignature {
  std::string name;
  std::vector<KernelParameter> parameters;
  std::uint64_t work_group_size = 0;  // the largest that this kernel allows
  std::uint64_t preferred_multiple = 0;
  std::array<std::uint64_t, 3> required_work_group{};  // zeros without reqd_work_group_size
  std::uint64_t local_bytes = 0;
  std::uint64_t private_bytes = 0;

  bool operator==(const KernelSignature&) const = default;
};

// The size of a built-in scalar or vector type such as "uint" or "float3"; 0 for any other name.
std::size_t builtin_type_bytes(std::string_view type);

// "scale(global float* out, float factor)"
std::string declaration(const KernelSignature& signature);

}  // namespace clscope
