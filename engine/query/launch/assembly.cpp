#include "engine/query/launch/assembly.h"

#include <fmt/format.h>

namespace clscope::query {

Assembly assemble(const RowProgram& program) {
  const auto& instructions = program.instructions;
  std::vector<Slot> last_use(instructions.size(), kNone);
  for (Slot at = 0; at < std::ssize(instructions); ++at) {
    for (const Slot operand : instructions[at].operands) {
      if (operand != kNone) last_use[operand] = at;
    }
  }
  Assembly assembly;
  std::vector<std::uint16_t> free;
  for (Slot at = 0; at < std::ssize(instructions); ++at) {
    // A result never shares a register with an operand, so that the loop over lanes vectorises.
    if (free.empty()) free.push_back(static_cast<std::uint16_t>(assembly.registers++));
    device::Instruction instruction{instructions[at].operation, free.back(), {}, instructions[at].detail};
    if (last_use[at] != kNone) free.pop_back();
    for (std::size_t i = 0; i < std::size(instruction.operands); ++i) {
      const Slot operand = instructions[at].operands.at(i);
      if (operand == kNone) continue;
      instruction.operands[i] = assembly.instructions[operand].result;
      if (last_use[operand] == at) {
        free.push_back(instruction.operands[i]);
        last_use[operand] = kNone;
      }
    }
    assembly.instructions.push_back(instruction);
  }
  return assembly;
}

std::string operation_macros(OperationKind effects) {
  std::string codes;
  std::string arithmetic;
  std::string reads;
  std::string with_effect;
  for (const OperationFacts& operation : kOperations) {
    codes += fmt::format("  CODE_{},\n", operation.name);
    const std::string entry = fmt::format(" \\\n  X({})", operation.name);
    if (operation.kind == OperationKind::Arithmetic) arithmetic += entry;
    if (operation.kind == OperationKind::Read) reads += entry;
    if (operation.kind == OperationKind::Effect || operation.kind == effects) with_effect += entry;
  }
  return fmt::format(
      "enum {{\n{}}};\n#define ARITHMETIC_OPERATIONS(X){}\n#define READS(X){}\n#define EFFECTS(X){}\n", codes,
      arithmetic, reads, with_effect);
}

}  // namespace clscope::query
