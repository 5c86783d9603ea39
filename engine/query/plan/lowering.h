// Turns a query's expressions into the instructions of one row program, with exact values.
#pragma once

#include <unordered_map>

#include "engine/query/bind/bound_query.h"
#include "engine/query/plan/floats.h"

namespace clscope::query {

// What planning needs beside the query.
struct Planner {
  LookupCache& lookups;
  bool has_fp64 = true;
};

struct Operand {
  Number value;
  Slot present = kNone;  // 0 for NULL; kNone if it never is
  Slot failure = kNone;  // see ProgramBuilder::failure_if
  DictionaryPtr dictionary;
};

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

class Lowering {
 public:
  Lowering(const BoundQuery& query, const Planner& planner) : query_(query), planner_(planner) {}

  const Operand& lower(Expr expression);
  // As lower(), and the program fails for a row where the expression does.
  const Operand& checked(Expr expression);
  // 1 where a condition is TRUE, or where it is FALSE.
  Slot is(const Operand& condition, bool truth);

  // The operation of `expression` on other operands; `*overflow` as for Numbers.
  Number operate(const Expression& expression, const Number& a, const Number& b, Slot* overflow = nullptr);

  // The leading `bits` of a root column's code, at most 64.
  Slot leading_planes(std::uint32_t first_plane, int bits);
  Number ordinal_of_code(const Column& column, Slot code);

  // `value` stands for `expression`; a column's own value keeps its code.
  Code code_of(Expr expression, const Number& value);

  // 1 for a row that has a partner in the joined table.
  Slot matched(const Join& join) { return joined_row(join.table).matched; }

  void require_fp64(const Expression& expression) const;

  const BoundQuery& query() const { return query_; }
  LookupCache& lookups() { return planner_.lookups; }
  ProgramBuilder program;
  Numbers numbers{program};
  Floats floats{program};

 private:
  struct JoinedRow {
    Slot row = kNone;
    Slot matched = kNone;
  };

  // lowering.cpp
  Operand lower_new(const Expression& expression);
  Operand lower_constant(const Expression& constant);
  Operand lower_strict(const Expression& expression);
  Operand lower_logic(const Expression& expression);
  Operand lower_choice(const Expression& expression);
  Operand lower_fit(const Expression& fit);
  Number operate_on_floats(const Expression& expression, const Number& a, const Number& b);

  // lowering_lookups.cpp
  Operand lower_tabulated(const Expression& function);
  Operand lower_text_test(const Expression& predicate);
  void share_dictionary(std::vector<Operand>& texts);

  // lowering_columns.cpp
  Operand lower_column(const Expression& column);
  Operand lower_stretch(const Expression& stretch);
  std::optional<Code> code_of_multiple(Expr expression);
  Slot column_code(const Expression& column);
  JoinedRow joined_row(int table);
  JoinedRow compute_row(const Join& join, const Operand& probe, Range keys, Int128 step);
  JoinedRow search_row(const Join& join, const Column& key, const Operand& probe);
  JoinedRow find_row(const Join& join, Slot code, Slot possible);

  const BoundQuery& query_;
  Planner planner_;
  std::unordered_map<Expr, Operand> lowered_;
  std::map<int, JoinedRow> joined_;
};

// Whether it is a comparison, IN or LIKE between a text and constants; if so, the text.
Expr tested_text(const Expression& predicate);

}  // namespace clscope::query
