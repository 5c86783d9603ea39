#include "engine/query/plan/column_codes.h"

#include <algorithm>
#include <cmath>

#include "engine/query/plan/join_lookups.h"

namespace clscope::query {
namespace {

Slot column_code(Lowering& lowering, const Expression& column) {
  const Column& stored = lowering.query().column_of(column);
  if (column.table == lowering.query().root)
    return leading_planes(lowering, stored.first_plane + stored.position_bits, stored.code_bits);
  return lowering.program.look_up(
      packed_column(lowering.lookups(), lowering.query().tables[column.table].table, column.index),
      lowering.joins.of(column.table).row);
}

// A truncated time is a count times a unit. Coded by the count, a year's days take 9 bits and not 45, so that
// their groups need no hashing.
std::optional<Code> code_of_multiple(Lowering& lowering, Expr expression) {
  const Number value = lowering.lower(expression).value;
  Expr product = expression;
  while (product->op == Op::Reinterpret || product->op == Op::Fit) product = product->operands[0];
  if (product->op != Op::Multiply || product->type == Type::Float ||
      !value.same_as(lowering.lower(product).value))
    return std::nullopt;
  const Number count = lowering.lower(product->operands[0]).value;
  const Number unit = lowering.lower(product->operands[1]).value;
  if (!product->operand(1).is_constant() || unit.range.low <= 0 || unit.is_wide() || count.is_wide())
    return std::nullopt;
  const Coding coding{expression->type,
                      expression->scale,
                      nullptr,
                      count.range.low * unit.range.low,
                      static_cast<std::uint64_t>(unit.range.low),
                      bit_width(count.range.span())};
  return Code{lowering.numbers.subtract(count, lowering.numbers.constant(count.range.low)).low, kNone,
              coding};
}

}  // namespace

Slot leading_planes(Lowering& lowering, std::uint32_t first_plane, int bits) {
  ProgramBuilder& program = lowering.program;
  if (bits == 0) return program.constant(0);
  if (bits <= kBundlePlanes) return program.field(first_plane, bits);
  const int upper = bits - kBundlePlanes;
  const Slot shifted =
      program.operation(op_shift_left, program.field(first_plane, upper), program.constant(kBundlePlanes));
  return program.operation(op_bit_or, shifted, program.field(first_plane + upper, kBundlePlanes));
}

Number ordinal_of_code(Lowering& lowering, const Column& column, Slot code) {
  Numbers& numbers = lowering.numbers;
  if (column.wide_ordinals) {
    const LookupPtr halves = lowering.lookups().wide_halves(column.wide_ordinals);
    return {lowering.program.look_up(halves, code),
            lowering.program.look_up(halves->second, code),
            {column.ordinal(0), column.ordinal(column.max_code)}};
  }
  Number value = numbers.unsigned_number(code, column.max_code);
  if (column.step != 1) value = numbers.multiply(value, numbers.constant(column.step));
  if (column.base != 0) value = numbers.add(value, numbers.constant(column.base));
  if (column.type == Type::Float && column.least_magnitude != 0) {
    value.least = column.least_magnitude;
    value.greatest = std::max(std::fabs(column.finite_min), std::fabs(column.finite_max));
  }
  return value;
}

Operand lower_column(Lowering& lowering, const Expression& column) {
  ProgramBuilder& program = lowering.program;
  const Column& stored = lowering.query().column_of(column);
  Operand operand{ordinal_of_code(lowering, stored, column_code(lowering, column))};
  if (stored.type == Type::Text)
    operand.dictionary = stored.dictionary ? stored.dictionary : lowering.lookups().single_text("");
  if (column.table == lowering.query().root) {
    if (stored.nulls > 0) operand.present = program.field(stored.present_plane(), 1);
    return operand;
  }
  const JoinedRow joined = lowering.joins.of(column.table);
  if (stored.nulls > 0) {
    operand.present = program.look_up(
        packed_column(lowering.lookups(), lowering.query().tables[column.table].table, column.index)->second,
        joined.row);
  }
  const auto join = std::find_if(lowering.query().joins.begin(), lowering.query().joins.end(),
                                 [&](const Join& j) { return j.table == column.table; });
  // Rows without a partner in an inner join are dropped before anything else is looked at.
  if (join->left) operand.present = program.both(operand.present, joined.matched);
  return operand;
}

Operand lower_stretch(Lowering& lowering, const Expression& stretch) {
  ProgramBuilder& program = lowering.program;
  std::vector<std::int64_t> edges;
  for (const Range& edge : stretch.ranges) edges.push_back(static_cast<std::int64_t>(edge.low) ^ INT64_MIN);
  const Slot code =
      program.operation(op_bit_xor, column_code(lowering, stretch.operand()), program.constant(INT64_MIN));
  const Slot count =
      program.operation(op_search, program.place_of(std::make_shared<Lookup>(lookup_of(edges))), code,
                        program.constant(std::ssize(edges)));
  return {lowering.numbers.unsigned_number(count, edges.size()), lowering.lower(stretch.operands[0]).present};
}

Code code_of(Lowering& lowering, Expr expression, const Number& value) {
  if (value.same_as(lowering.lower(expression).value)) {
    if (std::optional<Code> code = code_of_multiple(lowering, expression)) return std::move(*code);
  }
  Coding coding{expression->type, expression->scale, lowering.lower(expression).dictionary};
  if (expression->op == Op::Column && !lowering.query().column_of(*expression).wide_ordinals &&
      value.same_as(lowering.lower(expression).value)) {
    const Column& column = lowering.query().column_of(*expression);
    coding.base = column.base;
    coding.step = column.step;
    coding.bits = column.code_bits;
    return {column_code(lowering, *expression), kNone, coding};
  }
  coding.base = value.range.low;
  coding.bits = bit_width(value.range.span());
  const Number offset =
      coding.base == 0 ? value : lowering.numbers.subtract(value, lowering.numbers.constant(coding.base));
  return {offset.low, coding.bits > 64 ? offset.high : kNone, coding};
}

}  // namespace clscope::query
