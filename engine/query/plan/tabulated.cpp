#include "engine/query/plan/tabulated.h"

#include <fmt/format.h>

namespace clscope::query {
namespace {

constexpr UInt128 kMostTabulated = 4'000'000;  // above the days of the calendar

}  // namespace

Expr tested_text(const Expression& predicate) {
  if (predicate.op == Op::InTexts || predicate.op == Op::Like) return predicate.operands[0];
  if (predicate.op != Op::Less || predicate.operand().type != Type::Text) return nullptr;
  for (std::size_t side = 0; side < 2; ++side) {
    if (predicate.operand(side).is_constant() && !predicate.operand(side).is_null())
      return predicate.operands[1 - side];
  }
  return nullptr;
}

Operand lower_tabulated(Lowering& lowering, const Expression& function) {
  ProgramBuilder& program = lowering.program;
  Operand result = lowering.lower(function.operands[0]);
  Slot index = result.value.low;
  LookupPtr table;
  if (function.operand().type == Type::Text) {
    table = lowering.lookups().over_texts(function, result.dictionary);
  } else {
    const Range inputs = result.value.range;
    if (inputs.span() > kMostTabulated || function.operand().type == Type::Float) {
      throw Unsupported(
          fmt::format("a cast of each row to text is not supported for floats, or for values more than {} "
                      "steps apart",
                      kMostTabulated),
          function.offset);
    }
    table = lowering.lookups().over_ordinals(function, inputs);
    index = lowering.numbers.subtract(result.value, lowering.numbers.constant(inputs.low)).low;
  }
  const Slot value = program.look_up(table, index);
  result.value =
      function.type == Type::Float ? Floats::of_lookup(value, *table) : Number{value, kNone, table->range};
  result.dictionary = table->dictionary;
  if (table->second) {
    const Slot failed = program.both(result.present, program.look_up(table->second, index));
    result.failure = program.any_failure(
        result.failure, program.failure_if(failed, SqlError(table->failure, function.offset)));
  }
  return result;
}

Operand lower_text_test(Lowering& lowering, const Expression& predicate) {
  const Operand& text = lowering.lower(tested_text(predicate));
  const Ranges codes = lowering.lookups().matching_codes(predicate, text.dictionary);
  if (predicate.op == Op::Like && codes.size() > 2) return lower_tabulated(lowering, predicate);
  return {{lowering.numbers.within(text.value, codes), kNone, {0, 1}}, text.present, text.failure};
}

void share_dictionary(Lowering& lowering, std::vector<Operand>& texts) {
  DictionaryPtr all = texts[0].dictionary;
  for (const Operand& text : texts) all = lowering.lookups().merged(all, text.dictionary);
  for (Operand& text : texts) {
    if (text.dictionary == all) continue;
    const LookupPtr codes = lowering.lookups().translation(text.dictionary, all);
    text.value = codes->values.size() == 1
                     ? lowering.numbers.constant(codes->values[0])
                     : Number{lowering.program.look_up(codes, text.value.low), kNone, codes->range};
    text.dictionary = all;
  }
}

}  // namespace clscope::query
