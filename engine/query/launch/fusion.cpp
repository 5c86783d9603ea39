#include "engine/query/launch/fusion.h"

#include <fmt/format.h>

#include <algorithm>

namespace clscope::query {
namespace {

// About as long as a mispredicted branch takes.
constexpr int kMostInstructionsAfterKeep = 24;

std::string value_of(Slot operand) { return operand == kNone ? "0" : 'v' + std::to_string(operand); }

bool adds_to_only_group(const Instruction& instruction) {
  return (instruction.operation == op_add_to || instruction.operation == op_add_float_to) &&
         instruction.operands[0] == kNone;
}

// Where the end of the program begins that a dropped row may as well run through, adding nothing.
Slot start_of_cheap_end(const RowProgram& program) {
  auto start = static_cast<Slot>(program.instructions.size());
  for (int length = 0; start > 0 && length < kMostInstructionsAfterKeep; --start) {
    const Instruction& instruction = program.instructions[start - 1];
    const Operation operation = instruction.operation;
    const bool is_harmless = !has_effect(operation) || operation == op_keep || operation == op_set_sure ||
                             adds_to_only_group(instruction);
    if (!is_harmless || operation == op_look_up || operation == op_search) break;
    length += operation == op_constant ? 0 : 1;
  }
  return start;
}

// On a CPU, the totals of a query without keys stay in registers, and a late condition is no branch.
class Writer {
 public:
  Writer(const RowProgram& program, bool cpu_form) {
    const Slot cheap_end =
        cpu_form ? start_of_cheap_end(program) : static_cast<Slot>(program.instructions.size());
    for (Slot at = 0; at < std::ssize(program.instructions); ++at) {
      const Instruction& instruction = program.instructions[at];
      if (instruction.operation == op_constant) {
        line(before_, "const long v{} = machine->constants[{}];", at, instruction.detail);
      } else if (cpu_form && adds_to_only_group(instruction)) {
        write_total(at, instruction);
      } else if (instruction.operation == op_keep && at >= cheap_end) {
        line(body_, "live &= -(long)({} != 0);", value_of(instruction.operands[0]));
        line(body_, "lanes->live[lane] = live & 1;");
      } else {
        write_call(at, instruction);
      }
    }
  }

  std::string macros() const {
    return fmt::format("#define FUSED_BEFORE{}\n#define FUSED_PROGRAM{}\n#define FUSED_AFTER{}\n", before_,
                       body_, after_);
  }

 private:
  template <class... Arguments>
  static void line(std::string& macro, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    macro += " \\\n  " + fmt::format(format, std::forward<Arguments>(arguments)...);
  }

  void write_total(Slot at, const Instruction& instruction) {
    const auto& operands = instruction.operands;
    if (instruction.operation == op_add_to) {
      line(before_, "ulong sum{} = 0;", at);
      line(body_, "sum{} += {} & live;", at, value_of(operands[1]));
      line(after_, "op_add_to(machine, lanes, 0, 0, sum{}, 0, 0, {:#x});", at, instruction.detail);
      return;
    }
    line(before_, "Floats floats{} = {{0}};", at);
    line(body_, "floats{}.one[lane] = {} & live;", at, value_of(operands[1]));
    line(after_, "add_floats(machine, &floats{}, {}, {}, {:#x});", at, value_of(operands[2]),
         value_of(operands[3]), instruction.detail);
  }

  void write_call(Slot at, const Instruction& instruction) {
    std::string operands;
    for (const Slot operand : instruction.operands)
      operands += (operands.empty() ? "" : ", ") + value_of(operand);
    const auto [name, kind] = kOperations.at(instruction.operation);
    const std::string call =
        kind == OperationKind::Arithmetic
            ? fmt::format("op_{}({})", name, operands)
            : fmt::format("op_{}(machine, lanes, lane, {}, {:#x})", name, operands, instruction.detail);
    if (instruction.operation == op_keep) {
      line(body_, "if (!{}) continue;", call);
    } else if (has_effect(instruction.operation) && instruction.operation != op_find_slot) {
      line(body_, "{};", call);
    } else {
      line(body_, "const long v{} = {};", at, call);
    }
  }

  std::string before_;
  std::string body_;
  std::string after_;
};

}  // namespace

std::string fused_macros(const RowProgram& program, bool cpu_form) {
  std::string planes;
  for (int bundle = 0; bundle < program.bundles(); ++bundle) {
    const auto first = program.planes.begin() + std::ptrdiff_t{bundle} * kBundlePlanes;
    planes += fmt::format("(bundle) == {} ? {} : ", bundle,
                          std::find(first, first + kBundlePlanes, kNoPlane) - first);
  }
  return fmt::format(
      "#define FUSED_PLANES(bundle) ({}0)\n"
      "#define FUSED_BUNDLES {}\n#define FUSED_KEY_WORDS {}\n#define FUSED_SLOT_CELLS {}\n{}\n",
      planes, program.bundles(), program.key_words, program.slot_cells, Writer(program, cpu_form).macros());
}

}  // namespace clscope::query
