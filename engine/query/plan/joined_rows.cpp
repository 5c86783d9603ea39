#include "engine/query/plan/joined_rows.h"

#include <algorithm>

#include "engine/query/plan/column_codes.h"
#include "engine/query/plan/join_lookups.h"

namespace clscope::query {
namespace {

// `code` is a code of the key where `possible` holds, and 0 elsewhere.
JoinedRow find_row(Lowering& lowering, const Join& join, Slot code, Slot possible) {
  ProgramBuilder& program = lowering.program;
  const KeyIndex index = key_index(lowering.lookups(), lowering.query().tables[join.table].table, join.key);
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
JoinedRow compute_row(Lowering& lowering, const Join& join, const Operand& probe, Range keys, Int128 step) {
  Numbers& numbers = lowering.numbers;
  Slot possible = probe.present;
  if (!keys.holds(probe.value.range))
    possible = lowering.program.both(possible, numbers.within(probe.value, {keys}));
  Number code = numbers.choose(possible, numbers.subtract(probe.value, numbers.constant(keys.low)),
                               numbers.constant(0));
  code = numbers.restricted(code, {0, keys.high - keys.low});
  if (step != 1) {
    const Number steps = numbers.floor_divide(code, numbers.constant(step));
    possible =
        lowering.program.both(possible, numbers.equal(numbers.multiply(steps, numbers.constant(step)), code));
    code = steps;
  }
  return find_row(lowering, join, code.low, possible);
}

// A key whose codes are places in a sorted list is searched for, a bit of the place at a time.
JoinedRow search_row(Lowering& lowering, const Join& join, const Column& key, const Operand& probe) {
  ProgramBuilder& program = lowering.program;
  Numbers& numbers = lowering.numbers;
  const auto key_at = [&](Slot code) {
    return numbers.multiply(ordinal_of_code(lowering, key, code), numbers.constant(join.key_factor));
  };
  const Slot last = program.constant(static_cast<std::int64_t>(key.max_code));
  Slot code = program.constant(0);
  for (int bit = key.code_bits - 1; bit >= 0; --bit) {
    const Slot further =
        program.operation(op_least, program.either(code, program.constant(1LL << bit)), last);
    code = program.operation(op_choose, numbers.less(probe.value, key_at(further)), code, further);
  }
  return find_row(lowering, join, code,
                  program.both(probe.present, numbers.equal(probe.value, key_at(code))));
}

}  // namespace

JoinedRow JoinedRows::of(int table) {
  ProgramBuilder& program = lowering_.program;
  if (const auto known = known_.find(table); known != known_.end()) return known->second;
  const Join& join = *std::find_if(lowering_.query().joins.begin(), lowering_.query().joins.end(),
                                   [&](const Join& j) { return j.table == table; });
  const Column& key = lowering_.query().tables[table].table->columns[join.key];
  Operand probe = lowering_.checked(join.probe);
  if (key.type == Type::Text && key.dictionary) {
    const LookupPtr codes = lowering_.lookups().translation(probe.dictionary, key.dictionary);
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
  JoinedRow& joined = known_[table] = key.wide_ordinals ? search_row(lowering_, join, key, probe)
                                                        : compute_row(lowering_, join, probe, keys, step);
  if (join.condition != nullptr) {
    // The condition sees the partner's columns; everything after it sees NULLs where it does not hold.
    const Operand condition = lowering_.lower_apart(join.condition);
    program.report(program.failure_only_if(joined.matched, condition.failure));
    joined.matched = program.both(joined.matched, lowering_.is(condition, true));
  }
  return joined;
}

}  // namespace clscope::query
