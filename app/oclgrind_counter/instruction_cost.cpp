#include "app/oclgrind_counter/instruction_cost.h"

#include <llvm-c/Core.h>

#include <algorithm>
#include <charconv>

#include "engine/text/ascii.h"

namespace clscope {
namespace {

constexpr unsigned kGlobalSpace = 1;
constexpr unsigned kConstantSpace = 2;

struct Numbers {
  LLVMTypeKind kind;
  unsigned lanes;

  bool floating() const {
    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
  }
};

Numbers numbers_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) return {LLVMGetTypeKind(type), 1};
  return {LLVMGetTypeKind(LLVMGetElementType(type)), LLVMGetVectorSize(type)};
}

// "_Z3madfff" and "llvm.fmuladd.f32" give "mad" and "fmuladd".
std::string_view plain_name(LLVMValueRef function) {
  std::size_t length = 0;
  const char* text = LLVMGetValueName2(function, &length);
  std::string_view name(text, length);
  if (take_prefix(name, "llvm.")) return name.substr(0, name.find('.'));
  if (!take_prefix(name, "_Z")) return name;
  const char* start = std::from_chars(name.data(), name.data() + name.size(), length).ptr;
  return name.substr(start - name.data(), length);
}

// What only moves, converts or classifies numbers is free. Any other function counts as one to a lane,
// however the device works it out.
unsigned operations_of(std::string_view name, unsigned lanes) {
  take_prefix(name, "fast_");
  for (const char* start :
       {"convert_", "vstore", "shuffle", "select", "bitselect", "is", "sign", "fabs", "copysign", "get_",
        "barrier", "mem_fence", "lifetime", "__", "work_group_barrier", "vload"}) {
    if (name.starts_with(start)) return 0;
  }
  if (is_one_of(name, {"fmuladd", "fma", "mad", "mad24", "mad_hi", "mad_sat", "clamp", "length"}))
    return 2 * lanes;
  if (is_one_of(name, {"mix", "distance", "normalize"})) return 3 * lanes;
  return name == "dot" ? 2 * lanes - 1 : name == "cross" ? 9 : lanes;
}

unsigned operations_of(LLVMValueRef instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode >= LLVMAdd && opcode <= LLVMXor) return numbers_of(instruction).lanes;
  if (opcode != LLVMCall || LLVMGetNumArgOperands(instruction) == 0) return 0;
  LLVMValueRef function = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  if (function == nullptr || LLVMIsDeclaration(function) == 0) return 0;  // its own instructions count
  const unsigned lanes =
      std::max(numbers_of(instruction).lanes, numbers_of(LLVMGetOperand(instruction, 0)).lanes);
  return operations_of(plain_name(function), lanes);
}

}  // namespace

WorkCounts cost_of(LLVMValueRef instruction) {
  WorkCounts cost{.instructions = 1};
  const unsigned operations = operations_of(instruction);
  if (operations == 0) return cost;
  const Numbers operand = numbers_of(LLVMGetOperand(instruction, 0));
  if (operand.floating()) cost.flops = operations;
  if (operand.kind == LLVMDoubleTypeKind) cost.double_flops = operations;
  if (operand.kind == LLVMIntegerTypeKind) cost.integer_ops = operations;
  return cost;
}

bool reads_constant_memory(LLVMValueRef instruction) {
  const auto points_into = [&](unsigned space, int first) {
    for (int index = first; index < LLVMGetNumOperands(instruction); ++index) {
      LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, index));
      if (LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == space)
        return true;
    }
    return false;
  };
  // An image is read through a sampler in constant memory. The first operand of a copy is its target.
  const bool copies = LLVMIsAMemCpyInst(instruction) != nullptr;
  return points_into(kConstantSpace, 0) && !points_into(kGlobalSpace, copies ? 1 : 0);
}

}  // namespace clscope
