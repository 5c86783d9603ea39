// What a kernel gets for one of its parameters.
#pragma once

#include "engine/launch/data_array.h"
#include "engine/launch/work_sizes.h"

namespace clscope {

enum class Addressing : std::uint8_t {
  None,
  ClampToEdge,
  Clamp,
  Repeat,
  MirroredRepeat
};  // in OpenCL's order

struct SamplerChoice {
  Addressing addressing = Addressing::ClampToEdge;
  bool linear = false;
  bool normalized = false;
};

struct LocalRequest {
  std::uint64_t bytes = 0;
  bool for_each_item = false;  // of the work-group
  std::uint64_t bytes_for(const Extent& group) const {
    return for_each_item ? volume({bytes, volume(group)}) : bytes;
  }
};

// The parameter's kind says which of the values counts.
struct Argument {
  Parameter parameter;
  DataArray data;  // of a value, a buffer or an image; no bytes for a null pointer
  LocalRequest local;
  SamplerChoice sampler;
};

}  // namespace clscope
