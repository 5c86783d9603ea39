// The part of Lowering that reads columns: the root's from planes, a joined table's from packed copies.
#include <algorithm>
#include <cmath>

#include "engine/query/plan/lowering.h"

namespace clscope::query {

Slot Lowering::leading_planes(std::uint32_t first_plane, int bits) {
  if (bits == 0) return program.constant(0);
  if (bits <= kBundlePlanes) return program.field(first_plane, bits);
  const int upper = bits - kBundlePlanes;
  const Slot shifted =
      program.operation(op_shift_left, program.field(first_plane, upper), program.constant(kBundlePlanes));
  return program.operation(op_bit_or, shifted, program.field(first_plane + upper, kBundlePlanes));
}

Number Lowering::ordinal_of_code(const Column& column, Slot code) {
  if (column.wide_ordinals) {
    const LookupPtr halves = lookups().wide_halves(column.wide_ordinals);
    return {program.look_up(halves, code),
            program.look_up(halves->second, code),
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

Slot Lowering::column_code(const Expression& column) {
  const Column& stored = query_.column_of(column);
  if (column.table == query_.root)
    return leading_planes(stored.first_plane + stored.position_bits, stored.code_bits);
  return program.look_up(lookups().packed_column(query_.tables[column.table].table, column.index),
                         joined_row(column.table).row);
}

Operand Lowering::lower_column(const Expression& column) {
  const Column& stored = query_.column_of(column);
  Operand operand{ordinal_of_code(stored, column_code(column))};
  if (stored.type == Type::Text)
    operand.dictionary = stored.dictionary ? stored.dictionary : lookups().single_text("");
  if (column.table == query_.root) {
    if (stored.nulls > 0) operand.present = program.field(stored.present_plane(), 1);
    return operand;
  }
  const JoinedRow joined = joined_row(column.table);
  if (stored.nulls > 0) {
    operand.present = program.look_up(
        lookups().packed_column(query_.tables[column.table].table, column.index)->second, joined.row);
  }
  const auto join = std::find_if(query_.joins.begin(), query_.joins.end(),
                                 [&](const Join& j) { return j.table == column.table; });
  // Rows without a partner in an inner join are dropped before anything else is looked at.
  if (join->left) operand.present = program.both(operand.present, joined.matched);
  return operand;
}

Operand Lowering::lower_stretch(const Expression& stretch) {
  std::vector<std::int64_t> edges;
  for (const Range& edge : stretch.ranges) edges.push_back(static_cast<std::int64_t>(edge.low) ^ INT64_MIN);
  const Slot code =
      program.operation(op_bit_xor, column_code(stretch.operand()), program.constant(INT64_MIN));
  const Slot count =
      program.operation(op_search, program.place_of(std::make_shared<Lookup>(lookup_of(edges))), code,
                        program.constant(std::ssize(edges)));
  return {numbers.unsigned_number(count, edges.size()), lower(stretch.operands[0]).present};
}

// A truncated time is a count times a unit. Coded by the count, a year's days take 9 bits and not 45, so that
// their groups need no hashing.
std::optional<Code> Lowering::code_of_multiple(Expr expression) {
  const Number value = lower(expression).value;
  Expr product = expression;
  while (product->op == Op::Reinterpret || product->op == Op::Fit) product = product->operands[0];
  if (product->op != Op::Multiply || product->type == Type::Float || !value.same_as(lower(product).value))
    return std::nullopt;
  const Number count = lower(product->operands[0]).value;
  const Number unit = lower(product->operands[1]).value;
  if (!product->operand(1).is_constant() || unit.range.low <= 0 || unit.is_wide() || count.is_wide())
    return std::nullopt;
  const Coding coding{expression->type,
                      expression->scale,
                      nullptr,
                      count.range.low * unit.range.low,
                      static_cast<std::uint64_t>(unit.range.low),
                      bit_width(count.range.span())};
  return Code{numbers.subtract(count, numbers.constant(count.range.low)).low, kNone, coding};
}

Code Lowering::code_of(Expr expression, const Number& value) {
  if (value.same_as(lower(expression).value)) {
    if (std::optional<Code> code = code_of_multiple(expression)) return std::move(*code);
  }
  Coding coding{expression->type, expression->scale, lower(expression).dictionary};
  if (expression->op == Op::Column && !query_.column_of(*expression).wide_ordinals &&
      value.same_as(lower(expression).value)) {
    const Column& column = query_.column_of(*expression);
    coding.base = column.base;
    coding.step = column.step;
    coding.bits = column.code_bits;
    return {column_code(*expression), kNone, coding};
  }
  coding.base = value.range.low;
  coding.bits = bit_width(value.range.span());
  const Number offset = coding.base == 0 ? value : numbers.subtract(value, numbers.constant(coding.base));
  return {offset.low, coding.bits > 64 ? offset.high : kNone, coding};
}

// `code` is a code of the key where `possible` holds, and 0 elsewhere.
Lowering::JoinedRow Lowering::find_row(const Join& join, Slot code, Slot possible) {
  const KeyIndex index = lookups().key_index(query_.tables[join.table].table, join.key);
  if (index.kind == KeyIndex::Kind::Identity) return {code, program.or_true(possible)};
  const auto previous = [&](Slot count) {
    return program.operation(op_greatest, program.operation(op_subtract, count, program.constant(1)),
                             program.constant(0));
  };
  Slot place = code;
  if (index.kind == KeyIndex::Kind::Sorted) {
    const LookupPtr& codes = index.rows->second;
    const Slot wanted = program.operation(op_bit_xor, code, program.constant(INT64_MIN));
    place = previous(program.operation(op_search, program.place_of(codes), wanted,
                                       program.constant(std::ssize(codes->values))));
    possible = program.both(possible, program.operation(op_equal, program.look_up(codes, place), wanted));
  }
  const Slot row_number = program.look_up(index.rows, place);
  return {previous(row_number),
          program.both(possible, program.operation(op_less, program.constant(0), row_number))};
}

// A key whose codes count in steps through `keys`.
Lowering::JoinedRow Lowering::compute_row(const Join& join, const Operand& probe, Range keys, Int128 step) {
  Slot possible = probe.present;
  if (!keys.holds(probe.value.range)) possible = program.both(possible, numbers.within(probe.value, {keys}));
  Number code = numbers.choose(possible, numbers.subtract(probe.value, numbers.constant(keys.low)),
                               numbers.constant(0));
  code = numbers.restricted(code, {0, keys.high - keys.low});
  if (step != 1) {
    const Number steps = numbers.floor_divide(code, numbers.constant(step));
    possible = program.both(possible, numbers.equal(numbers.multiply(steps, numbers.constant(step)), code));
    code = steps;
  }
  return find_row(join, code.low, possible);
}

// A key whose codes are places in a sorted list is searched for, a bit of the place at a time.
Lowering::JoinedRow Lowering::search_row(const Join& join, const Column& key, const Operand& probe) {
  const auto key_at = [&](Slot code) {
    return numbers.multiply(ordinal_of_code(key, code), numbers.constant(join.key_factor));
  };
  const Slot last = program.constant(static_cast<std::int64_t>(key.max_code));
  Slot code = program.constant(0);
  for (int bit = key.code_bits - 1; bit >= 0; --bit) {
    const Slot further =
        program.operation(op_least, program.either(code, program.constant(1LL << bit)), last);
    code = program.operation(op_choose, numbers.less(probe.value, key_at(further)), code, further);
  }
  return find_row(join, code, program.both(probe.present, numbers.equal(probe.value, key_at(code))));
}

Lowering::JoinedRow Lowering::joined_row(int table) {
  if (const auto known = joined_.find(table); known != joined_.end()) return known->second;
  const Join& join = *std::find_if(query_.joins.begin(), query_.joins.end(),
                                   [&](const Join& j) { return j.table == table; });
  const Column& key = query_.tables[table].table->columns[join.key];
  Operand probe = checked(join.probe);
  if (key.type == Type::Text && key.dictionary) {
    const LookupPtr codes = lookups().translation(probe.dictionary, key.dictionary);
    probe.value = {program.look_up(codes, probe.value.low), kNone, codes->range};
  }

  Range keys;
  Int128 step = 0;
  if (__builtin_mul_overflow(key.ordinal(0), join.key_factor, &keys.low) ||
      __builtin_mul_overflow(key.ordinal(key.max_code), join.key_factor, &keys.high) ||
      __builtin_mul_overflow(Int128{key.step}, join.key_factor, &step) ||
      (keys.span() > static_cast<UInt128>(kHighest) && !key.wide_ordinals)) {
    throw SqlError("overflow: this key does not fit the scale of what it is joined to", join.probe->offset);
  }
  JoinedRow& joined = joined_[table] =
      key.wide_ordinals ? search_row(join, key, probe) : compute_row(join, probe, keys, step);
  if (join.condition != nullptr) {
    // The condition sees the partner's columns; everything after it sees NULLs where it does not hold.
    std::unordered_map<Expr, Operand> outside;
    lowered_.swap(outside);
    const Operand& condition = lower(join.condition);
    program.report(program.failure_only_if(joined.matched, condition.failure));
    joined.matched = program.both(joined.matched, is(condition, true));
    lowered_.swap(outside);
  }
  return joined;
}

}  // namespace clscope::query
