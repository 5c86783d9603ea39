#include "engine/query/plan/row_program.h"

#include <algorithm>

namespace clscope::query {
namespace {

constexpr int kWidthBits = 6;

// Puts a field into the first bundle with room, and gives op_field's detail.
std::uint32_t place_field(RowProgram& program, std::vector<int>& filled, std::uint32_t first_plane,
                          int width) {
  const auto room =
      std::find_if(filled.begin(), filled.end(), [&](int used) { return used + width <= kBundlePlanes; });
  const auto bundle = static_cast<std::size_t>(room - filled.begin());
  if (bundle == filled.size()) {
    filled.push_back(0);
    program.planes.resize(filled.size() * kBundlePlanes, kNoPlane);
  }
  const int shift = filled[bundle];
  for (int bit = 0; bit < width; ++bit)
    program.planes[bundle * kBundlePlanes + shift + bit] = first_plane + width - 1 - bit;
  filled[bundle] += width;
  return static_cast<std::uint32_t>(bundle << 16 | shift << 8 | width);
}

}  // namespace

Slot ProgramBuilder::shared(const Instruction& instruction) {
  const auto [known, is_new] = known_.try_emplace(instruction, static_cast<Slot>(instructions_.size()));
  if (is_new) instructions_.push_back(instruction);
  return known->second;
}

std::string RowProgram::macros() const {
  return std::ranges::any_of(instructions, is_transcendental, &Instruction::operation)
             ? "#define TRANSCENDENTALS\n"
             : "";
}

Slot ProgramBuilder::constant(std::int64_t value) {
  const auto [known, is_new] =
      known_constants_.try_emplace({value, nullptr}, static_cast<Slot>(instructions_.size()));
  if (is_new) {
    instructions_.push_back({.detail = static_cast<std::uint32_t>(constants_.size())});
    constants_.push_back({value, nullptr});
  }
  return known->second;
}

Slot ProgramBuilder::place_of(const LookupPtr& lookup) {
  const auto [known, is_new] =
      known_constants_.try_emplace({0, lookup.get()}, static_cast<Slot>(instructions_.size()));
  if (is_new) {
    instructions_.push_back({.detail = static_cast<std::uint32_t>(constants_.size())});
    constants_.push_back({0, lookup});
  }
  return known->second;
}

Slot ProgramBuilder::operation(Operation operation, Slot a, Slot b, Slot c, Slot d) {
  return shared({operation, {a, b, c, d}});
}

Slot ProgramBuilder::effect(Operation operation, std::uint32_t detail, Slot a, Slot b, Slot c, Slot d) {
  instructions_.push_back({operation, {a, b, c, d}, detail});
  return static_cast<Slot>(instructions_.size()) - 1;
}

Slot ProgramBuilder::field(std::uint32_t first_plane, int width) {
  return shared({.operation = op_field, .detail = first_plane << kWidthBits | width});
}

Slot ProgramBuilder::both(Slot a, Slot b) {
  if (a == kNone || a == b) return b;
  return b == kNone ? a : operation(op_bit_and, a, b);
}

Slot ProgramBuilder::only_if(Slot condition, Slot value) {
  return condition == kNone ? value : operation(op_choose, condition, value, constant(0));
}

Slot ProgramBuilder::failure_if(Slot condition, const SqlError& error) {
  if (condition == kNone) return kNone;
  failures_.push_back(error);
  return only_if(condition, constant(std::ssize(failures_)));
}

Slot ProgramBuilder::any_failure(Slot a, Slot b) {
  if (a == kNone || a == b) return b;
  // The earlier one is the cause.
  return b == kNone ? a : operation(op_choose, a, a, b);
}

void ProgramBuilder::report(Slot failure) {
  if (failure != kNone) effect(op_fail, 0, failure);
}

RowProgram ProgramBuilder::finish() const {
  RowProgram program{.failures = failures_};
  std::vector<int> filled;
  std::vector<Slot> placed(instructions_.size(), kNone);
  const auto place = [&](Slot slot) {
    Instruction instruction = instructions_[slot];
    for (Slot& operand : instruction.operands) operand = operand == kNone ? kNone : placed[operand];
    if (instruction.operation == op_field) {
      instruction.detail = place_field(program, filled, instruction.detail >> kWidthBits,
                                       static_cast<int>(instruction.detail % (1 << kWidthBits)));
    } else if (instruction.operation == op_constant) {
      const Constant& constant = constants_[instruction.detail];
      instruction.detail = static_cast<std::uint32_t>(program.constants.size());
      program.constants.push_back(constant.value);
      if (constant.lookup) program.lookups.emplace_back(instruction.detail, constant.lookup);
    }
    placed[slot] = static_cast<Slot>(program.instructions.size());
    program.instructions.push_back(instruction);
  };
  // Each value is computed just before the first effect that needs it, so a dropped row skips the rest.
  std::vector<int> depths(instructions_.size());
  for (Slot root = 0; root < std::ssize(instructions_); ++root) {
    for (const Slot operand : instructions_[root].operands) {
      if (operand != kNone) depths[root] = std::max(depths[root], depths[operand] + 1);
    }
    if (!has_effect(instructions_[root].operation)) continue;
    for (std::vector<Slot> pending{root}; !pending.empty();) {
      // The deepest operand goes first, which keeps few values alive.
      Slot missing = kNone;
      for (const Slot operand : instructions_[pending.back()].operands) {
        if (operand == kNone || placed[operand] != kNone) continue;
        if (missing == kNone || depths[operand] > depths[missing]) missing = operand;
      }
      if (missing != kNone) {
        pending.push_back(missing);
      } else {
        place(pending.back());
        pending.pop_back();
      }
    }
  }
  return program;
}

}  // namespace clscope::query
