// The environment variables with which drivers hide some of their devices.
#pragma once

#include <string_view>

namespace clscope {

struct DriverVariable {
  const char* name;
  std::string_view limits;  // completes "It limits ...", and names the maker whose GPUs it hides
  bool hides_gpus = true;
  std::string_view fix;  // where unsetting it does not help
};

inline constexpr DriverVariable kDriverVariables[] = {
    {"CUDA_VISIBLE_DEVICES", "which NVIDIA GPUs are seen"},
    {"NVIDIA_VISIBLE_DEVICES", "which NVIDIA GPUs a container gets", true,
     "If a GPU is missing, start the container with --gpus all."},
    {"ROCR_VISIBLE_DEVICES", "which AMD GPUs are seen"},
    {"HIP_VISIBLE_DEVICES", "which AMD GPUs are seen"},
    {"GPU_DEVICE_ORDINAL", "which AMD GPUs are seen"},
    {"ZE_AFFINITY_MASK", "which Intel GPUs are seen"},
    {"POCL_DEVICES", "which of PoCL's devices are seen", false},
    {"RUSTICL_ENABLE", "which of Mesa's drivers rusticl uses", false,
     "If a GPU is missing, add its Mesa driver to the list, such as radeonsi (AMD) or iris (Intel), and "
     "start clscope again."},
};

}  // namespace clscope
