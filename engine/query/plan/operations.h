// The instructions of a row program. Each is a function op_NAME of the kernels.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clscope::query {

enum class OperationKind : std::uint8_t {
  Arithmetic,  // arithmetic.cl
  Read,        // row_program.cl; like arithmetic, it is dropped if its result is not used
  Effect,      // row_program.cl
  Accumulate,  // accumulate.cl
  Emit,        // project.cl
};

// clang-format off
#define CLSCOPE_OPERATIONS(X) \
  X(add, Arithmetic) X(subtract, Arithmetic) X(multiply, Arithmetic) X(multiply_high, Arithmetic) \
  X(floor_divide, Arithmetic) X(bit_and, Arithmetic) X(bit_or, Arithmetic) X(bit_xor, Arithmetic) \
  X(shift_left, Arithmetic) X(shift_right, Arithmetic) X(shift_signed, Arithmetic) \
  X(least, Arithmetic) X(greatest, Arithmetic) X(less, Arithmetic) X(less_unsigned, Arithmetic) \
  X(equal, Arithmetic) X(choose, Arithmetic) \
  X(wide_product_overflows, Arithmetic) X(wide_divide_low, Arithmetic) X(wide_divide_high, Arithmetic) \
  X(to_float, Arithmetic) X(from_float, Arithmetic) \
  X(float_add, Arithmetic) X(float_multiply, Arithmetic) X(float_divide, Arithmetic) \
  X(float_product_error, Arithmetic) X(float_floor, Arithmetic) X(float_round, Arithmetic) \
  X(float_round_even, Arithmetic) X(float_round_single, Arithmetic) X(float_root, Arithmetic) \
  X(float_ln, Arithmetic) X(float_log10, Arithmetic) X(float_exp, Arithmetic) X(float_power, Arithmetic) \
  X(field, Read) X(constant, Read) X(is_sure, Read) X(look_up, Read) X(search, Read) \
  X(keep, Effect) X(set_sure, Effect) X(fail, Effect) \
  X(set_key, Accumulate) X(find_slot, Accumulate) X(add_to, Accumulate) X(add_float_to, Accumulate) \
  X(raise_to, Accumulate) \
  X(emit, Emit)
// clang-format on

#define CLSCOPE_ENUMERATOR(name, kind) op_##name,
enum Operation : std::uint8_t { CLSCOPE_OPERATIONS(CLSCOPE_ENUMERATOR) };
#undef CLSCOPE_ENUMERATOR

struct OperationFacts {
  std::string_view name;
  OperationKind kind;
};

#define CLSCOPE_FACTS(name, kind) OperationFacts{#name, OperationKind::kind},
constexpr std::array kOperations{CLSCOPE_OPERATIONS(CLSCOPE_FACTS)};
#undef CLSCOPE_FACTS

// A kernel has these only if it is built with TRANSCENDENTALS.
constexpr bool is_transcendental(Operation operation) {
  return operation >= op_float_ln && operation <= op_float_power;
}

constexpr bool has_effect(Operation operation) {
  return kOperations.at(operation).kind > OperationKind::Read;
}

}  // namespace clscope::query
