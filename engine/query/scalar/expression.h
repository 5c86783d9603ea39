// A typed expression over columns. SQL's many spellings reduce to these few operations.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/query/scalar/ranges.h"
#include "engine/table/value.h"

namespace clscope::query {

// Operands of Add, Subtract, Modulo, Less and Equal, and the results of Case and Coalesce, share one type
// and scale. Unless it says otherwise, an operation on NULL gives NULL.
enum class Op : std::uint8_t {
  Constant,  // `text`: a float literal's digits as written
  Column,    // `table`, `index`
  Stretch,   // how many of `ranges` begin at or below a Column's code
  Slot,      // `index` among a group's keys, then its aggregates

  Add,
  Subtract,
  Multiply,
  Negate,
  Abs,
  Divide,       // floats
  Modulo,       // exact numbers; NULL for a divisor of 0
  FloorDivide,  // the digits, by the positive `amount`
  RoundDivide,  // likewise, with halves away from zero
  Reinterpret,  // the same ordinal under another type or scale
  Fit,          // the operand; fails with `text` unless it is in `ranges`
  ToFloat,
  FromFloat,  // a whole float as an integer
  Floor,
  Round,  // halves away from zero
  RoundEven,
  RoundSingle,  // to the nearest 32-bit float
  Root,
  Ln,
  Log10,
  Exp,
  Power,
  Calendar,  // the part `text` of a day number; `amount` is for "add_months"

  Less,
  Equal,
  Within,   // the ordinal is in `ranges`
  InTexts,  // the operands after the first are constants
  Like,     // `text` comes from like_pattern()
  And,      // three-valued
  Or,
  Not,
  IsNull,
  Case,  // condition, result, ..., the result otherwise
  Coalesce,

  Lower,
  Upper,
  Length,
  OfText,  // `function`, named `text`, of the first operand; the others are the constants that it was made
           // from
  ToText,
  FromText,

  // Aggregates, from here on. count(*) has no operand, and a quantile's fraction is `constant`.
  Count,
  Sum,
  Average,
  Min,
  Max,
  SampleVariance,
  PopulationVariance,
  DiscreteQuantile,
  ContinuousQuantile,
};

// Expressions live in an ExpressionPool, where equal ones are the same object.
struct Expression {
  Op op = Op::Constant;
  Type type = Type::Integer;
  int scale = 0;
  std::vector<const Expression*> operands;
  Value constant;
  std::string text;
  Int128 amount = 0;
  Ranges ranges;
  int table = 0;
  int index = 0;
  bool distinct = false;

  std::size_t offset = 0;  // in the SQL, of its first use
  std::size_t size = 1;    // operations in it, counting shared ones each time
  bool has_aggregate = false;
  bool single = false;    // its values are 32-bit floats, as an exact number beside it must then be
  bool composed = false;  // it reads a column whose accents were composed, as texts beside it must then be
  std::function<Value(const std::string&)> function;

  const Expression& operand(std::size_t position = 0) const { return *operands[position]; }
  bool is_constant() const { return op == Op::Constant; }
  bool is_null() const { return is_constant() && clscope::is_null(constant); }
  bool is_aggregate() const { return op >= Op::Count; }
  bool is_exact_number() const { return type == Type::Integer || type == Type::Decimal; }
  bool is_number() const { return is_exact_number() || type == Type::Float; }
  bool is_time() const { return type == Type::Date || type == Type::Timestamp; }
};

using Expr = const Expression*;

// Calls `visit` with every Column in `expression`, from left to right.
template <class Visit>
void for_each_column(const Expression& expression, const Visit& visit) {
  if (expression.op == Op::Column) visit(expression);
  for (Expr operand : expression.operands) for_each_column(*operand, visit);
}

}  // namespace clscope::query
