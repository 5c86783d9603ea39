#include "engine/query/bind/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/query/bind/call.h"
#include "engine/query/bind/conversions.h"
#include "engine/query/bind/nearest_name.h"
#include "engine/query/bind/operators.h"
#include "engine/query/bind/time_functions.h"
#include "engine/query/sql_error.h"
#include "engine/table/column.h"

namespace clscope::query {

Expr Call::number(std::size_t position) const { return require_number(pool, arguments[position], name); }

Expr Call::real(std::size_t position) const { return convert(pool, number(position), Type::Float); }

Expr Call::text() const {
  if (arguments[0]->type != Type::Text && !arguments[0]->is_null()) {
    pool.refuse(fmt::format("{} needs text, but this is {}", name, type_name(arguments[0]->type)));
  }
  return convert(pool, arguments[0], Type::Text);
}

std::string Call::part() const {
  const auto* text = std::get_if<std::string>(&arguments[0]->constant);
  if (text == nullptr) pool.refuse(name + " takes the name of a part first, such as 'month'");
  return *text;
}

Decimal Call::constant(std::size_t position, std::string_view meaning) const {
  const Expression& argument = *arguments[position];
  if (!argument.is_constant() || argument.is_null() || !argument.is_number()) {
    pool.refuse(fmt::format("{} takes {} as a constant number", name, meaning));
  }
  return std::get<Decimal>(
      (argument.type == Type::Float ? convert(pool, &argument, Type::Decimal, 15) : &argument)->constant);
}

Expr Call::aggregate(Op op, Type type, int scale, std::vector<Expr> operands, Value fraction) const {
  if (!operands.empty() && operands[0]->has_aggregate)
    pool.refuse("an aggregate cannot hold another aggregate");
  return pool.make({.op = op,
                    .type = type,
                    .scale = scale,
                    .operands = std::move(operands),
                    .constant = std::move(fraction),
                    .distinct = distinct && op != Op::Min && op != Op::Max});
}

namespace {

Expr floor_of(ExpressionPool& pool, Expr value) {
  return value->type == Type::Float ? pool.make_alike(Op::Floor, {value})
                                    : rescale(pool, value, 0, Rounding::Down);
}

Expr round_call(Call& call) {
  ExpressionPool& pool = call.pool;
  Expr value = call.number();
  const Decimal places = call.arguments.size() > 1 ? call.constant(1, "the number of places") : Decimal{};
  if (places.scale != 0) pool.refuse("round takes a whole number of places");
  const int digits = static_cast<int>(std::clamp<Int128>(places.digits, -308, 308));
  if (value->type != Type::Float) return rescale(pool, value, std::min(digits, value->scale));
  if (digits == 0) return pool.make_alike(Op::Round, {value});
  Expr unit = pool.constant(std::pow(10.0, std::abs(digits)));
  const auto [there, back] =
      digits > 0 ? std::pair(Op::Multiply, Op::Divide) : std::pair(Op::Divide, Op::Multiply);
  Expr rounded =
      pool.make_alike(back, {pool.make_alike(Op::Round, {pool.make_alike(there, {value, unit})}), unit});
  // A value too large to be scaled has no such places to round.
  const Int128 limit = float_ordinal(std::pow(10.0, 308 - std::max(digits, 0)));
  Expr scalable = within(pool, value, {{-limit, limit}});
  return value->has_aggregate && digits < 100 ? rounded : case_of(pool, {scalable, rounded, value});
}

Expr coalesce_call(Call& call) {
  unify(call.pool, call.arguments, "choose between");
  return call.pool.make_alike(Op::Coalesce, call.arguments);
}

// least and greatest skip NULLs.
Expr extreme_call(Call& call) {
  ExpressionPool& pool = call.pool;
  unify(pool, call.arguments, "compare");
  Expr best = call.arguments[0];
  for (Expr next : std::span(call.arguments).subspan(1)) {
    best = case_of(pool, {binary(pool, call.name == "least" ? "<" : ">", next, best), next,
                          pool.make_alike(Op::Coalesce, {best, next})});
  }
  return best;
}

Expr quantile(Call& call, bool continuous, const Decimal& fraction) {
  if (fraction.digits < 0 || fraction.digits > power_of_ten(fraction.scale) || fraction.scale > 18) {
    call.pool.refuse("a quantile's fraction lies between 0 and 1, with at most 18 places");
  }
  Expr value = call.arguments[0];
  if (!continuous) return call.aggregate(Op::DiscreteQuantile, value->type, value->scale, {value}, fraction);
  const Type type = value->is_time() ? Type::Timestamp : Type::Float;
  return call.aggregate(Op::ContinuousQuantile, type, value->is_time() ? value->scale : 0,
                        {value->is_time() ? value : call.number()}, fraction);
}

// NaN has the sign 0.
Expr sign_call(Call& call) {
  ExpressionPool& pool = call.pool;
  Expr value = call.number();
  const Int128 greatest = value->type == Type::Float ? float_ordinal(HUGE_VAL) : kHighest;
  return pool.make_alike(Op::Subtract, {as_integer(pool, within(pool, value, {{1, greatest}})),
                                        as_integer(pool, within(pool, value, {{kLowest, -1}}))});
}

// A driver may miss the logarithm of a power of ten by a last bit, and floor(log10(1000)) would then be 2.
Expr log10_call(Call& call) {
  ExpressionPool& pool = call.pool;
  Expr value = call.real();
  Expr logarithm = pool.make_alike(Op::Log10, {value});
  if (value->has_aggregate) return logarithm;
  Ranges powers;
  for (int exponent = -22; exponent <= 22; ++exponent) {
    const auto power = static_cast<double>(power_of_ten(std::abs(exponent)));
    const Int128 ordinal = float_ordinal(exponent < 0 ? 1 / power : power);
    powers.push_back({ordinal, ordinal});
  }
  return case_of(pool, {within(pool, value, powers), pool.make_alike(Op::Round, {logarithm}), logarithm});
}

Expr power_call(Call& call) {
  Expr base = call.real();
  Expr exponent = call.real(1);
  const bool squares = exponent->constant == Value{2.0};
  return call.pool.make_alike(squares ? Op::Multiply : Op::Power, {base, squares ? base : exponent});
}

Expr count_if_call(Call& call) {
  return call.aggregate_alike(Op::Sum,
                              as_integer(call.pool, require_condition(call.pool, call.arguments[0])));
}

constexpr std::size_t kMany = 1000;

std::vector<Function> list_functions() {
  std::vector<Function> known{
      {{"count"}, 0, 1, [](Call& c) { return c.aggregate(Op::Count, Type::Integer, 0, c.arguments); }},
      {{"count_if", "countif"}, 1, 1, count_if_call},
      {{"sum"}, 1, 1, [](Call& c) { return c.aggregate_alike(Op::Sum, c.number()); }},
      {{"avg", "mean"}, 1, 1, [](Call& c) { return c.aggregate(Op::Average, Type::Float, 0, {c.number()}); }},
      {{"min"}, 1, 1, [](Call& c) { return c.aggregate_alike(Op::Min, c.arguments[0]); }},
      {{"max"}, 1, 1, [](Call& c) { return c.aggregate_alike(Op::Max, c.arguments[0]); }},
      {{"variance", "var_samp"}, 1, 1, [](Call& c) { return c.variance(Op::SampleVariance); }},
      {{"var_pop"}, 1, 1, [](Call& c) { return c.variance(Op::PopulationVariance); }},
      {{"stddev", "stddev_samp"},
       1,
       1,
       [](Call& c) { return c.pool.make_alike(Op::Root, {c.variance(Op::SampleVariance)}); }},
      {{"stddev_pop"},
       1,
       1,
       [](Call& c) { return c.pool.make_alike(Op::Root, {c.variance(Op::PopulationVariance)}); }},
      {{"median"},
       1,
       1,
       [](Call& c) {
         return quantile(c, c.arguments[0]->is_number() || c.arguments[0]->is_time(), {5, 1});
       }},
      {{"quantile_cont"}, 2, 2, [](Call& c) { return quantile(c, true, c.constant(1, "the fraction")); }},
      {{"quantile_disc", "quantile"},
       2,
       2,
       [](Call& c) { return quantile(c, false, c.constant(1, "the fraction")); }},

      {{"abs"}, 1, 1, [](Call& c) { return c.pool.make_alike(Op::Abs, {c.number()}); }},
      {{"round"}, 1, 2, round_call},
      {{"floor"}, 1, 1, [](Call& c) { return floor_of(c.pool, c.number()); }},
      {{"ceil", "ceiling"},
       1,
       1,
       [](Call& c) { return negated(c.pool, floor_of(c.pool, negated(c.pool, c.number()))); }},
      {{"sign"}, 1, 1, sign_call},
      {{"sqrt"}, 1, 1, [](Call& c) { return c.pool.make_alike(Op::Root, {c.real()}); }},
      {{"ln"}, 1, 1, [](Call& c) { return c.pool.make_alike(Op::Ln, {c.real()}); }},
      {{"log10", "log"}, 1, 1, log10_call},
      {{"exp"}, 1, 1, [](Call& c) { return c.pool.make_alike(Op::Exp, {c.real()}); }},
      {{"power", "pow"}, 2, 2, power_call},
      {{"coalesce", "ifnull"}, 1, kMany, coalesce_call},
      {{"least", "greatest"}, 1, kMany, extreme_call},
      {{"lower"}, 1, 1, [](Call& c) { return c.pool.make_alike(Op::Lower, {c.text()}); }},
      {{"upper"}, 1, 1, [](Call& c) { return c.pool.make_alike(Op::Upper, {c.text()}); }},
      {{"length"}, 1, 1, [](Call& c) { return c.pool.make(Op::Length, Type::Integer, {c.text()}); }},

      {{"date_part", "datepart", "extract"},
       2,
       2,
       [](Call& c) { return date_part(c.pool, c.part(), c.arguments[1]); }},
      {{"year", "quarter", "month", "week", "day", "dayofweek", "isodow", "dayofyear", "hour", "minute",
        "second", "epoch"},
       1,
       1,
       [](Call& c) { return date_part(c.pool, c.name, c.arguments[0]); }},
      {{"date_trunc", "datetrunc"},
       2,
       2,
       [](Call& c) { return date_trunc(c.pool, c.part(), c.arguments[1]); }},
      {{"date_diff", "datediff"},
       3,
       3,
       [](Call& c) { return date_diff(c.pool, c.part(), c.arguments[1], c.arguments[2]); }},
  };
  std::ranges::copy(text_functions(), std::back_inserter(known));
  return known;
}

const Function& function_named(const std::string& name, std::size_t offset) {
  static const std::vector<Function> known = list_functions();
  for (const Function& function : known) {
    if (std::ranges::count(function.names, name) > 0) return function;
  }
  // Short names lie close together: sin is a function, and no misspelling of min.
  std::vector<std::string> names;
  for (const Function& function : known) {
    std::ranges::copy_if(function.names, std::back_inserter(names), [&](const std::string& other) {
      return name.size() > 3 || std::ranges::is_permutation(name, other);
    });
  }
  throw Unsupported(fmt::format("the function {} is not supported{}", name, suggestion(name, names)), offset);
}

}  // namespace

void require_function(const std::string& name, std::size_t offset) { function_named(name, offset); }

Expr call(ExpressionPool& pool, const syntax::Expression& written, std::vector<Expr> arguments) {
  const std::string& name = written.text;
  const Function& function = function_named(name, written.offset);
  if (arguments.size() > kMany)
    pool.unsupported(fmt::format("a call with more than {} arguments is not supported", kMany));
  if (arguments.size() < function.fewest || arguments.size() > function.most) {
    pool.refuse(fmt::format("{} takes {}{} argument{}, not {}", name,
                            function.fewest == function.most ? "" : fmt::format("{} to ", function.fewest),
                            function.most, function.most == 1 ? "" : "s", arguments.size()));
  }
  Call bound{pool, name, std::move(arguments), written.distinct};
  Expr result = function.bind(bound);
  if (written.distinct && !(result->op == Op::Root ? result->operand() : *result).is_aggregate()) {
    pool.refuse("DISTINCT belongs in an aggregate, and " + name + " is none");
  }
  return result;
}

}  // namespace clscope::query
