// Between codes and values in a row program. The root table's codes come from its planes, and a joined
// table's from look-up tables.
#pragma once

#include "engine/query/plan/lowering.h"

namespace clscope::query {

// An unsigned code that sorts as its value does: the ordinal is base + code * step.
struct Coding {
  Type type = Type::Integer;
  int scale = 0;
  DictionaryPtr dictionary;
  Int128 base = 0;
  std::uint64_t step = 1;
  int bits = 0;

  Int128 ordinal(UInt128 code) const { return static_cast<Int128>(base + code * step); }
  Value value(UInt128 code) const { return value_of_ordinal(ordinal(code), type, scale, dictionary.get()); }
  // The same in place, since moving a Value that was just made costs more than making it.
  void put_value(UInt128 code, Value& to) const {
    if (auto* number = std::get_if<Decimal>(&to); number != nullptr && type <= Type::Decimal) {
      *number = {ordinal(code), scale};
    } else if (type <= Type::Decimal) {
      to.emplace<Decimal>(ordinal(code), scale);
    } else if (auto* real = std::get_if<double>(&to); real != nullptr && type == Type::Float) {
      *real = float_of_ordinal(static_cast<std::int64_t>(ordinal(code)));
    } else if (auto* text = std::get_if<std::string>(&to); text != nullptr && type == Type::Text) {
      text->assign((*dictionary)[static_cast<std::size_t>(ordinal(code))]);
    } else {
      to = value(code);
    }
  }
};

struct Code {
  Slot low = kNone;
  Slot high = kNone;  // only past 64 bits
  Coding coding;
};

// The leading `bits` of a root column's code, at most 64.
Slot leading_planes(Lowering& lowering, std::uint32_t first_plane, int bits);
Number ordinal_of_code(Lowering& lowering, const Column& column, Slot code);

Operand lower_column(Lowering& lowering, const Expression& column);
Operand lower_stretch(Lowering& lowering, const Expression& stretch);

// `value` stands for `expression`; a column's own value keeps its code.
Code code_of(Lowering& lowering, Expr expression, const Number& value);

}  // namespace clscope::query
