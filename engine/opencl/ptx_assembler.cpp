#include "engine/opencl/ptx_assembler.h"

#include <fmt/core.h>

#include <memory>

#include "engine/job/error.h"
#include "engine/system/programs/shared_library.h"

namespace clscope {
namespace {

// From CUDA's driver interface, whose header is not a dependency.
constexpr int kCapabilityMajor = 75;
constexpr int kCapabilityMinor = 76;
constexpr int kPtxInput = 1;

template <class... Arguments>
int try_call(const char* name, Arguments... arguments) {
  void* function = load_symbol("libcuda.so.1", name);
  if (function == nullptr) throw Error(fmt::format("libcuda has no {}", name));
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  const int status = try_call(name, arguments...);
  if (status != 0) throw Error(fmt::format("{} failed with CUDA error {}", name, status));
}

int card_with(int major, int minor) {
  call("cuInit", 0U);
  int count = 0;
  call("cuDeviceGetCount", &count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int card = 0;
    call("cuDeviceGet", &card, ordinal);
    const auto has = [&](int attribute, int wanted) {
      int value = 0;
      call("cuDeviceGetAttribute", &value, attribute, card);
      return value == wanted;
    };
    if (has(kCapabilityMajor, major) && has(kCapabilityMinor, minor)) return card;
  }
  throw Error(fmt::format("CUDA sees no card of compute capability {}.{}", major, minor));
}

}  // namespace

std::string assemble_ptx(const std::string& ptx, int major, int minor) {
  // A new context becomes this thread's current one, and its end brings the earlier one back.
  void* context = nullptr;
  call("cuCtxCreate_v2", &context, 0U, card_with(major, minor));
  const std::shared_ptr<void> context_end(context, [](void* made) { try_call("cuCtxDestroy_v2", made); });

  void* link = nullptr;
  call("cuLinkCreate_v2", 0U, nullptr, nullptr, &link);
  const std::shared_ptr<void> link_end(link, [](void* made) { try_call("cuLinkDestroy", made); });
  call("cuLinkAddData_v2", link, kPtxInput, ptx.c_str(), ptx.size() + 1, "program", 0U, nullptr, nullptr);
  const char* code = nullptr;
  std::size_t bytes = 0;
  call("cuLinkComplete", link, &code, &bytes);
  return {code, bytes};
}

}  // namespace clscope
