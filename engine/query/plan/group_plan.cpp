#include "engine/query/plan/group_plan.h"

#include <algorithm>
#include <bit>

#include "engine/query/plan/intervals.h"

namespace clscope::query {
namespace {

constexpr int kMostDirectBits = 22;
constexpr int kExponentBias = 1075;  // from a double's exponent field to the exponent of its last bit

int exponent_field(double magnitude) {
  return std::max(static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52), 1);
}

class GroupPlanner {
 public:
  GroupPlanner(const BoundQuery& query, const Planner& planner, std::optional<int> bits)
      : lowering_(query, planner), intervals_(lowering_, bits), rows_(query.root_table().rows) {}

  GroupPlan plan(const Selection& selection, std::span<const Expr> keys, std::span<const Expr> aggregates) {
    sure_ = intervals_.filter(selection.rest);
    // With nothing in doubt, the counts of sure rows need no cells of their own.
    if (selection.steps.empty() && selection.rest.empty()) sure_ = kNone;
    const int key_words = find_slot(keys);
    plan_.rows = count(kNone);
    plan_.sure_rows = count(sure_);
    for (Expr aggregate : aggregates) plan_.measures.push_back(measure(*aggregate));
    plan_.program = program_.finish();
    plan_.program.key_words = key_words;
    plan_.program.slot_cells = static_cast<int>(plan_.cell_words.size());
    return std::move(plan_);
  }

 private:
  struct Piece {
    Slot value;
    int bits;  // at most 64
  };

  Slot shifted(Operation operation, Slot value, int distance) {
    return distance == 0 ? value : program_.operation(operation, value, program_.constant(distance));
  }

  // Bits `first` to `first + width` of the number that the pieces spell, most significant piece first.
  Slot key_bits(const std::vector<Piece>& pieces, int first, int width) {
    Slot word = kNone;
    int start = plan_.key_bits;
    for (const Piece& piece : pieces) {
      start -= piece.bits;
      if (piece.bits == 0 || start >= first + width || start + piece.bits <= first) continue;
      Slot part = start >= first ? shifted(op_shift_left, piece.value, start - first)
                                 : shifted(op_shift_right, piece.value, first - start);
      if (start + piece.bits > first + width)
        part = program_.operation(op_bit_and, part, program_.constant((1LL << width) - 1));
      word = word == kNone ? part : program_.either(word, part);
    }
    return word;
  }

  int find_slot(std::span<const Expr> keys) {
    std::vector<Piece> pieces;
    for (Expr key : keys) {
      const Operand& operand = lowering_.checked(key);
      const Code code = code_of(lowering_, key, operand.value);
      if (operand.present != kNone) pieces.push_back({program_.negation(operand.present), 1});
      if (code.high != kNone)
        pieces.push_back({program_.only_if(operand.present, code.high), code.coding.bits - 64});
      pieces.push_back({program_.only_if(operand.present, code.low), std::min(code.coding.bits, 64)});
      plan_.keys.push_back({code.coding, operand.present != kNone});
      plan_.key_bits += plan_.keys.back().bits();
    }
    if (plan_.key_bits <= kMostDirectBits &&
        std::uint64_t{1} << plan_.key_bits <= std::max<std::uint64_t>(2 * rows_, 256)) {
      slot_ = key_bits(pieces, 0, kKeyWordBits);
      return 0;
    }
    const int words = (plan_.key_bits + kKeyWordBits - 1) / kKeyWordBits;
    for (int word = 0; word < words; ++word) {
      program_.effect(op_set_key, word, key_bits(pieces, (words - 1 - word) * kKeyWordBits, kKeyWordBits));
    }
    slot_ = program_.effect(op_find_slot, 0);
    new_cells((words + 1) / 2);
    return words;
  }

  int new_cells(int count) {
    plan_.cell_words.resize(plan_.cell_words.size() + count);
    return static_cast<int>(plan_.cell_words.size()) - count;
  }

  int count(Slot condition) { return total(Number{program_.or_true(condition), kNone, {0, 1}}, false).cell; }

  Total total(const Number& value, bool is_float) {
    const auto [known, is_new] = totals_.try_emplace({value.low, value.high, is_float});
    if (is_new) known->second = is_float ? float_total({value}) : exact_total(value);
    return known->second;
  }

  Total exact_total(const Number& value) {
    const int magnitude = bit_width(std::max(-value.range.low, value.range.high));
    const auto largest = static_cast<UInt128>(std::max(-value.range.low, value.range.high));
    const bool fits_a_cell = magnitude < 64 && largest * std::min(rows_, kMostBatchRows) <= INT64_MAX;
    const int limbs = fits_a_cell ? 1 : std::min(magnitude / kLimbBits + 1, 4);
    const Total result{new_cells(limbs), limbs};
    for (int limb = 0; limb < limbs; ++limb) {
      // The last limb keeps the sign and all that is above it.
      const bool last = limb + 1 == limbs;
      Slot part = shifted(last ? op_shift_signed : op_shift_right,
                          limb < 2 ? value.low : numbers_.high_half(value), limb % 2 * kLimbBits);
      if (!last && limb % 2 == 0) part = program_.operation(op_bit_and, part, program_.constant(0xffff'ffff));
      program_.effect(op_add_to, result.cell + limb, slot_, part);
    }
    return result;
  }

  Total float_total(const std::vector<Number>& addends) {
    int last = 1;
    int first = exponent_field(DBL_MAX);
    for (const Number& addend : addends) {
      last = std::max(last, exponent_field(addend.greatest) + 1);
      first = std::min(first, exponent_field(addend.least / 2));
    }
    first = std::min(first, last);
    const int limbs = (last - first) / kLimbBits + 3;
    const Total result{new_cells(kNotFiniteCells + limbs), limbs, first - kExponentBias};
    for (const Number& addend : addends) {
      program_.effect(op_add_float_to, result.cell, slot_, addend.low, program_.constant(first),
                      program_.constant(limbs));
    }
    return result;
  }

  Number or_zero(Slot condition, const Number& value) {
    return numbers_.choose(condition, value, numbers_.constant(0));
  }

  Extreme extreme(Expr argument, const Number& value, Slot condition, bool least) {
    const Code code = code_of(lowering_, argument, value);
    const auto [known, is_new] = extremes_.try_emplace({argument, code.low, condition, least});
    if (!is_new) return known->second;
    const int words = std::max((code.coding.bits + kLimbBits - 1) / kLimbBits, 1);
    const int cell = new_cells(words);
    for (int word = 0; word < words; ++word) plan_.cell_words[cell + word] = words - word;
    const auto half = [&](Slot bits) {
      if (bits == kNone) return kNone;
      return program_.only_if(condition,
                              least ? program_.operation(op_bit_xor, bits, program_.constant(-1)) : bits);
    };
    program_.effect(op_raise_to, cell << 3 | words, slot_, half(code.low), half(code.high));
    return known->second = {cell, words, least, code.coding};
  }

  void measure_sum(Measure& measure, Expr argument, Slot present) {
    const Ends& ends = intervals_.ends(argument);
    Number low = ends.low;
    Number high = ends.high;
    if (sure_ != kNone) {
      // A row that may be out may add nothing.
      low = numbers_.choose(sure_, low, numbers_.least(low, numbers_.constant(0)));
      if (high.range.low < 0)
        high = numbers_.choose(sure_, high, numbers_.greatest(high, numbers_.constant(0)));
    }
    measure.low = total(or_zero(present, low), argument->type == Type::Float);
    measure.high = total(or_zero(present, high), argument->type == Type::Float);
    const Range range = lowering_.lower(argument).value.range;
    measure.least = value_of_ordinal(range.low, argument->type, argument->scale, nullptr);
    measure.greatest = value_of_ordinal(range.high, argument->type, argument->scale, nullptr);
  }

  void measure_extreme(Measure& measure, Expr argument, Slot present, bool least) {
    const Ends& ends = intervals_.ends(argument);
    const Number& hopeful = least ? ends.low : ends.high;
    const Number& cautious = least ? ends.high : ends.low;
    measure.best = extreme(argument, hopeful, present, least);
    measure.sure_best = extreme(argument, cautious, program_.both(present, sure_), least);
    if (sure_ != kNone) measure.worst = extreme(argument, cautious, present, !least);
  }

  void measure_variance(Measure& measure, const Expression& aggregate, const Operand& argument) {
    Number value = or_zero(argument.present, argument.value);
    if (aggregate.operand().type != Type::Float && !value.is_wide()) {
      measure.low = total(value, false);
      measure.squares = total(numbers_.multiply(value, value), false);
      return;
    }
    lowering_.require_fp64(aggregate);
    // The scale is divided out with the totals.
    if (aggregate.operand().type != Type::Float) value = lowering_.floats.of_exact(value, 0);
    measure.low = total(value, true);
    measure.squares =
        float_total({lowering_.floats.multiply(value, value), lowering_.floats.square_error(value)});
  }

  Measure measure(const Expression& aggregate) {
    Measure measure{plan_.rows, plan_.sure_rows};
    if (aggregate.operands.empty()) return measure;
    Expr argument = aggregate.operands[0];
    const Operand& operand = lowering_.checked(argument);
    measure.count = count(operand.present);
    measure.sure_count = count(program_.both(operand.present, sure_));
    if (needs_values(aggregate)) return measure;
    if (aggregate.op == Op::Sum || aggregate.op == Op::Average)
      measure_sum(measure, argument, operand.present);
    if (aggregate.op == Op::Min || aggregate.op == Op::Max)
      measure_extreme(measure, argument, operand.present, aggregate.op == Op::Min);
    if ((aggregate.op == Op::SampleVariance || aggregate.op == Op::PopulationVariance) &&
        intervals_.is_exact()) {
      measure_variance(measure, aggregate, operand);
    }
    return measure;
  }

  Lowering lowering_;
  ProgramBuilder& program_ = lowering_.program;
  Numbers& numbers_ = lowering_.numbers;
  Intervals intervals_;
  std::uint64_t rows_;
  GroupPlan plan_;
  Slot sure_ = kNone;
  Slot slot_ = kNone;  // an operand that is left out is 0
  std::map<std::tuple<Slot, Slot, bool>, Total> totals_;
  std::map<std::tuple<Expr, Slot, Slot, bool>, Extreme> extremes_;
};

}  // namespace

bool needs_values(const Expression& aggregate) {
  return aggregate.distinct || aggregate.op >= Op::DiscreteQuantile;
}

GroupPlan plan_groups(const BoundQuery& query, const Selection& selection, const Planner& planner,
                      std::span<const Expr> keys, std::span<const Expr> aggregates, std::optional<int> bits) {
  return GroupPlanner(query, planner, bits).plan(selection, keys, aggregates);
}

}  // namespace clscope::query
