// A plugin for Oclgrind that says where each local array lies, since Oclgrind numbers them in no fixed order.
#include <llvm-c/Core.h>
#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>

#include <atomic>
#include <cstdio>

#include "engine/launch/oclgrind_marks.h"

namespace {

std::string description_of(LLVMValueRef value, std::size_t address, std::size_t bytes) {
  const std::string place = " " + std::to_string(address) + " " + std::to_string(bytes);
  if (LLVMIsAArgument(value) != nullptr) {
    unsigned position = 0;
    while (LLVMGetParam(LLVMGetParamParent(value), position) != value) ++position;
    return "#" + std::to_string(position) + place;
  }
  std::size_t length = 0;
  const char* name = LLVMGetValueName2(value, &length);
  std::string text(name, length);  // "kernel.tile"
  text = text.substr(text.find('.') + 1) + place;
  for (LLVMTypeRef type = LLVMGlobalGetValueType(value); LLVMGetTypeKind(type) == LLVMArrayTypeKind;
       type = LLVMGetElementType(type)) {
    text += " " + std::to_string(LLVMGetArrayLength(type));
  }
  return text;
}

class LocalNames : public oclgrind::Plugin {
 public:
  using Plugin::Plugin;

  void kernelBegin(const oclgrind::KernelInvocation* invocation) override {
    kernel_ = invocation->getKernel();
  }

  // Every work-group has the same addresses. The lock keeps the others from reporting before the names.
  void workGroupBegin(const oclgrind::WorkGroup* group) override {
    flockfile(stderr);
    if (const oclgrind::Kernel* kernel = kernel_.exchange(nullptr)) {
      for (auto each = kernel->values_begin(); each != kernel->values_end(); ++each) {
        auto* value = reinterpret_cast<LLVMValueRef>(const_cast<llvm::Value*>(each->first));
        LLVMTypeRef type = LLVMTypeOf(value);
        if (LLVMGetTypeKind(type) != LLVMPointerTypeKind ||
            LLVMGetPointerAddressSpace(type) != oclgrind::AddrSpaceLocal)
          continue;
        const std::string text =
            description_of(value, group->getLocalMemoryAddress(each->first), each->second.size);
        std::fprintf(stderr, "%s%s\n", clscope::kLocalMark, text.c_str());
      }
    }
    funlockfile(stderr);
  }

 private:
  std::atomic<const oclgrind::Kernel*> kernel_ = nullptr;
};

}  // namespace

// Oclgrind calls it by this name, for each context. The plugin lasts as long as the process.
extern "C" bool initializePlugins(oclgrind::Context* context) {  // NOLINT(readability-identifier-naming)
  context->registerPlugin(new LocalNames(context));
  return true;
}
