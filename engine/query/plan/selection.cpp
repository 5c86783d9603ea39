#include "engine/query/plan/selection.h"

#include <algorithm>

#include "engine/query/plan/intervals.h"
#include "engine/query/plan/tabulated.h"

namespace clscope::query {
namespace {

constexpr std::size_t kMostRanges = 16;  // in one column; past these, a row program is quicker

// The rows for which a condition is TRUE. A test of one column is a set of its codes.
struct Test {
  enum class Kind : std::uint8_t { Column, All, Any };
  Kind kind = Kind::All;
  int column = 0;
  Ranges codes;
  bool nulls = false;
  std::vector<Test> parts;
};

Ranges codes_of(const Column& column, const Ranges& ordinals) {
  Ranges codes;
  for (const Range& range : intersected(ordinals, {{column.ordinal(0), column.ordinal(column.max_code)}})) {
    codes.push_back({static_cast<Int128>(column.codes_below(range.low)),
                     static_cast<Int128>(column.codes_below(range.high + 1)) - 1});
  }
  return normalized(std::move(codes));
}

void add_part(Test& whole, Test part) {
  if (part.kind != Test::Kind::Column && (part.kind == whole.kind || part.parts.size() == 1)) {
    for (Test& inner : part.parts) add_part(whole, std::move(inner));
    return;
  }
  for (Test& earlier : whole.parts) {
    if (part.kind != Test::Kind::Column || earlier.kind != Test::Kind::Column ||
        earlier.column != part.column)
      continue;
    const bool all = whole.kind == Test::Kind::All;
    earlier.codes = all ? intersected(earlier.codes, part.codes) : united(earlier.codes, part.codes);
    earlier.nulls = all ? earlier.nulls && part.nulls : earlier.nulls || part.nulls;
    return;
  }
  whole.parts.push_back(std::move(part));
}

std::optional<Test> test_of(const BoundQuery& query, LookupCache& lookups, const Expression& condition,
                            bool truth) {
  if (condition.is_constant())
    return Test{condition.constant == Value{truth} ? Test::Kind::All : Test::Kind::Any};
  if (condition.op == Op::Not) return test_of(query, lookups, condition.operand(), !truth);
  if (condition.op == Op::And || condition.op == Op::Or) {
    Test whole{(condition.op == Op::And) == truth ? Test::Kind::All : Test::Kind::Any};
    for (Expr operand : condition.operands) {
      auto part = test_of(query, lookups, *operand, truth);
      if (!part) return std::nullopt;
      add_part(whole, std::move(*part));
    }
    return whole;
  }
  Expr text = tested_text(condition);
  Expr subject =
      condition.op == Op::Within || condition.op == Op::IsNull ? condition.operands[0] : &condition;
  if (text != nullptr) subject = text;
  if (!query.is_root_column(*subject)) return std::nullopt;
  const Column& column = query.column_of(*subject);
  Ranges ordinals = condition.op == Op::Column ? Ranges{{1, 1}} : condition.ranges;
  if (text != nullptr && column.dictionary) ordinals = lookups.matching_codes(condition, column.dictionary);
  return Test{Test::Kind::Column, subject->index, codes_of(column, truth ? ordinals : complement(ordinals)),
              condition.op == Op::IsNull && truth};
}

bool fits_kernel(const Test& test, int depth) {
  if (test.kind == Test::Kind::Column) return test.codes.size() <= kMostRanges && depth < device::MAX_DEPTH;
  depth += test.kind == Test::Kind::Any ? 1 : 0;
  return depth < device::MAX_DEPTH && std::all_of(test.parts.begin(), test.parts.end(),
                                                  [&](const Test& part) { return fits_kernel(part, depth); });
}

// A code with a float's position in front of it.
UInt128 all_planes(const Column& column, Int128 code) {
  if (column.position_bits == 0) return code;
  const double value = to_double(column.value(static_cast<std::uint64_t>(code)));
  return UInt128{column.position(value)} << column.code_bits | code;
}

// An end that no code at its position passes is settled by the position alone. False if no row is in range.
bool place_on_scale(SelectStep& step, const Column& column) {
  const std::vector<Zone>& zones = *column.position_codes;
  const auto meets = [&](const Zone& zone) {
    return zone.low <= zone.high && zone.high >= step.low_code && zone.low <= step.high_code;
  };
  const auto first = std::ranges::find_if(zones, meets);
  if (first == zones.end()) return false;
  const auto last = std::find_if(zones.rbegin(), zones.rend(), meets).base() - 1;
  const bool low_is_open = step.low_code > first->low;
  const bool high_is_open = step.high_code < last->high;
  const int rest = std::max(low_is_open ? bit_width(first->low ^ first->high) : 0,
                            high_is_open ? bit_width(last->low ^ last->high) : 0);
  const UInt128 ones = (UInt128{1} << rest) - 1;
  step.skipped = column.code_bits - rest;
  step.low = static_cast<UInt128>(first - zones.begin()) << rest | (low_is_open ? step.low_code & ones : 0);
  step.high =
      static_cast<UInt128>(last - zones.begin()) << rest | (high_is_open ? step.high_code & ones : ones);
  return true;
}

using Steps = std::vector<SelectStep>;

void add_alternatives(Steps& steps, const std::vector<Steps>& alternatives) {
  if (alternatives.empty()) steps.push_back({StepKind::Nothing});
  for (std::size_t i = 0; i < alternatives.size(); ++i) {
    if (alternatives.size() > 1) steps.push_back({i == 0 ? StepKind::Either : StepKind::Or});
    steps.insert(steps.end(), alternatives[i].begin(), alternatives[i].end());
  }
  if (alternatives.size() > 1) steps.push_back({StepKind::EndEither});
}

void add_column_steps(Steps& steps, const Table& table, const Test& test, bool exact) {
  const Column& column = table.columns[test.column];
  std::vector<Steps> alternatives;
  for (const Range& codes : test.codes) {
    if (codes.low == 0 && codes.high == column.max_code) {
      alternatives.emplace_back();
      continue;
    }
    SelectStep step{.kind = StepKind::Range,
                    .column = test.column,
                    .exact = exact,
                    .low_code = static_cast<std::uint64_t>(codes.low),
                    .high_code = static_cast<std::uint64_t>(codes.high)};
    if (!column.position_codes) {
      step.low = codes.low == 0 ? 0 : all_planes(column, codes.low);
      step.high =
          codes.high == column.max_code ? (UInt128{1} << column.bits()) - 1 : all_planes(column, codes.high);
    }
    if (!column.position_codes || place_on_scale(step, column)) alternatives.push_back({step});
  }
  if (column.nulls > 0 && test.nulls) alternatives.push_back({{StepKind::Plane, test.column, true}});
  add_alternatives(steps, alternatives);
  if (column.nulls > 0 && !test.nulls) steps.push_back({StepKind::Plane, test.column});
}

void add_steps(Steps& steps, const Table& table, const Test& test) {
  if (test.kind == Test::Kind::Column) return add_column_steps(steps, table, test, false);
  std::vector<Steps> alternatives;
  for (const Test& part : test.parts)
    add_steps(test.kind == Test::Kind::All ? steps : alternatives.emplace_back(), table, part);
  if (test.kind == Test::Kind::Any) add_alternatives(steps, alternatives);
}

int trailing_zeros(UInt128 value) { return value == 0 ? 128 : bit_width(value & -value) - 1; }

}  // namespace

Selection plan_selection(const BoundQuery& query, const Planner& planner) {
  Selection selection;
  Test all;
  for (Expr condition : query.conditions) {
    auto test = test_of(query, planner.lookups, *condition, true);
    if (test && fits_kernel(*test, 0)) {
      add_part(all, std::move(*test));
    } else {
      selection.rest.push_back(condition);
    }
  }
  add_steps(selection.steps, query.root_table(), all);
  selection.has_joins =
      std::any_of(query.joins.begin(), query.joins.end(), [](const Join& join) { return !join.left; });
  return selection;
}

void keep_ordinals(Selection& selection, const Table& table, int column, const Ranges& ranges) {
  add_column_steps(selection.steps, table,
                   {Test::Kind::Column, column, codes_of(table.columns[column], ranges)}, true);
}

RowProgram plan_mask_program(const BoundQuery& query, const Selection& selection, const Planner& planner,
                             std::optional<int> bits) {
  Lowering lowering(query, planner);
  const Slot sure = Intervals(lowering, bits).filter(selection.rest);
  if (sure != kNone) lowering.program.effect(op_set_sure, 0, sure);
  return lowering.program.finish();
}

StepDepth depth_of(const SelectStep& step, const Column& column, std::optional<int> bits) {
  StepDepth depth{0, std::max(step.width(column) - trailing_zeros(step.low), 0),
                  step.width(column) - trailing_zeros(~step.high)};
  depth.planes = std::max(depth.low, depth.high);
  if (bits && !step.exact) depth.planes = std::min(depth.planes, *bits);
  return depth;
}

}  // namespace clscope::query
