// A program that the device runs for each candidate row, and the builder that writes one.
#pragma once

#include <map>
#include <optional>

#include "engine/query/plan/device_layouts.h"
#include "engine/query/plan/lookups.h"
#include "engine/query/plan/operations.h"
#include "engine/query/sql_error.h"

namespace clscope::query {

// A 64-bit value of a row program: the position of the instruction that computes it.
using Slot = int;
constexpr Slot kNone = -1;

constexpr std::uint32_t kNoPlane = NO_PLANE;
constexpr int kBundlePlanes = 32;

struct Instruction {
  Operation operation = op_constant;
  std::array<Slot, 4> operands{kNone, kNone, kNone, kNone};
  std::uint32_t detail = 0;
  auto operator<=>(const Instruction&) const = default;
};

// Literals and the planes to read are data beside the instructions, so that queries of one shape share a
// fused kernel.
struct RowProgram {
  std::vector<Instruction> instructions;
  std::vector<std::int64_t> constants;
  std::vector<std::pair<std::uint32_t, LookupPtr>>
      lookups;                        // constants that are a table's place on the device
  std::vector<std::uint32_t> planes;  // kBundlePlanes for each bundle, least significant first, or kNoPlane
  std::vector<SqlError> failures;     // op_fail's operand counts these from 1
  int key_words = 0;
  int slot_cells = 0;
  int outputs = 0;

  int bundles() const { return static_cast<int>(planes.size()) / kBundlePlanes; }
  // What its kernel's source must start with.
  std::string macros() const;
};

// Shares equal instructions, and drops those that no effect depends on.
class ProgramBuilder {
 public:
  Slot constant(std::int64_t value);
  Slot operation(Operation operation, Slot a = kNone, Slot b = kNone, Slot c = kNone, Slot d = kNone);
  Slot effect(Operation operation, std::uint32_t detail, Slot a = kNone, Slot b = kNone, Slot c = kNone,
              Slot d = kNone);

  // The number that 1 to 32 planes spell, most significant first.
  Slot field(std::uint32_t first_plane, int width);
  Slot place_of(const LookupPtr& lookup);
  Slot look_up(const LookupPtr& lookup, Slot index) { return operation(op_look_up, place_of(lookup), index); }

  // On values that are 0 or 1. As a condition of `both` or `only_if`, kNone stands for true.
  Slot both(Slot a, Slot b);
  Slot either(Slot a, Slot b) { return operation(op_bit_or, a, b); }
  Slot negation(Slot a) { return operation(op_bit_xor, a, constant(1)); }
  Slot or_true(Slot condition) { return condition == kNone ? constant(1) : condition; }
  // `value` where the condition holds, else 0.
  Slot only_if(Slot condition, Slot value);

  // A failure is 0 or the number of an error; kNone stands for one that cannot happen.
  Slot failure_if(Slot condition, const SqlError& error);
  Slot any_failure(Slot a, Slot b);
  Slot failure_only_if(Slot condition, Slot failure) {
    return failure == kNone ? kNone : only_if(condition, failure);
  }
  void report(Slot failure);

  RowProgram finish() const;

 private:
  Slot shared(const Instruction& instruction);

  struct Constant {
    std::int64_t value = 0;
    LookupPtr lookup;
  };
  std::vector<Instruction> instructions_;  // a field's detail is its first plane and its width
  std::map<Instruction, Slot> known_;
  std::vector<Constant> constants_;
  std::map<std::pair<std::int64_t, const Lookup*>, Slot> known_constants_;
  std::vector<SqlError> failures_;
};

}  // namespace clscope::query
