#include "tests/engine/query/oracle/random_expressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clscope::test {
namespace {

constexpr double kLargestDigits = 1e14;  // also exact in a double, and safe to sum over thousands of rows
constexpr int kLargestScale = 6;

// Fills {0}, {1}, ... of one pattern with both spellings of the terms.
template <class... Terms>
Term spell(Type type, const std::string& pattern, const Terms&... terms) {
  return {fmt::format(fmt::runtime(pattern), terms.sql...),
          fmt::format(fmt::runtime(pattern), terms.sqlite...), type};
}

// The same, for a result that is like `first` in scale and size.
template <class... Terms>
Term like(const std::string& pattern, const Term& first, const Terms&... terms) {
  const Term spelled = spell(first.type, pattern, first, terms...);
  return {
      spelled.sql, spelled.sqlite, first.type, first.scale, std::max({first.magnitude, terms.magnitude...}),
      first.sample};
}

bool is_exact(const Term& term) { return term.type == Type::Integer || term.type == Type::Decimal; }

Term rescaled(Term term, int scale) {
  if (scale <= term.scale) return term;
  term.sqlite = sqlite_at_scale(term, scale);
  term.magnitude *= std::pow(10, scale - term.scale);
  term.type = Type::Decimal;
  term.scale = scale;
  return term;
}

Term as_float(const Term& term) {
  return {term.sql, sqlite_as_float(term), Type::Float, 0, 0, to_double(term.sample)};
}

Term literal(const Value& value, Type type) {
  Term term{sql_literal(value), sql_literal(to_text(value)), type, 0, 0, value};
  if (const auto* number = std::get_if<Decimal>(&value)) {
    term.sqlite = to_text(Decimal{number->digits});
    term.scale = number->scale;
    term.type = number->scale == 0 ? Type::Integer : Type::Decimal;
    term.magnitude = std::abs(static_cast<double>(number->digits));
  } else if (type == Type::Float || type == Type::Boolean) {
    term.sqlite = term.sql;
  }
  return term;
}

}  // namespace

std::string sqlite_at_scale(const Term& term, int scale) {
  return scale == term.scale ? term.sqlite
                             : fmt::format("({} * {})", term.sqlite, power_of_ten(scale - term.scale));
}

std::string sqlite_as_float(const Term& term) {
  return is_exact(term) ? fmt::format("({} / {}.0)", term.sqlite, power_of_ten(term.scale)) : term.sqlite;
}

Term RandomExpressions::column(std::initializer_list<Type> types) {
  const PlainColumn* chosen = nullptr;
  while (chosen == nullptr || std::ranges::count(types, chosen->type) == 0) chosen = dice_.pick(columns_);
  Term term{chosen->name, chosen->name, chosen->type, chosen->scale};
  for (const Value& value : chosen->values) {
    if (const auto* number = std::get_if<Decimal>(&value)) {
      term.magnitude = std::max(term.magnitude, std::abs(static_cast<double>(number->digits)));
    }
  }
  for (int tries = 0; tries < 8 && is_null(term.sample) && !chosen->values.empty(); ++tries)
    term.sample = dice_.pick(chosen->values);
  return term;
}

Term RandomExpressions::literal_near(const Term& term) {
  const std::int64_t shift = dice_.chance(50) ? 0 : dice_.between(-3, 3) * dice_.pick({1, 1, 30, 5000});
  const double near = std::isfinite(to_double(term.sample)) ? to_double(term.sample) : 0;
  switch (term.type) {
    case Type::Text:
      return literal(is_null(term.sample) || dice_.chance(30)
                         ? std::string(dice_.pick({"", "b", "aa", "m", "zz"}))
                         : term.sample,
                     term.type);
    case Type::Boolean:
      return literal(dice_.chance(50), term.type);
    case Type::Date:
      return literal(Date{static_cast<std::int64_t>(near) + shift}, term.type);
    case Type::Timestamp:
      return literal(Timestamp{static_cast<std::int64_t>(near) + shift * 1'000'000}, term.type);
    case Type::Float:
      // Off any value that a computed float takes, where the last bit would decide.
      return literal(std::round(near * 4) / 4 + static_cast<double>(shift) + 1.0 / 8192, term.type);
    default: {
      const Int128 digits = std::llround(std::clamp(near * std::pow(10, term.scale), -1e15, 1e15)) + shift;
      return literal(
          dice_.chance(15) ? Decimal{digits * 10 + 5, term.scale + 1} : Decimal{digits, term.scale},
          term.type);
    }
  }
}

Term RandomExpressions::arithmetic(const Term& left, const Term& right) {
  const char symbol = dice_.pick({'+', '-', '*'});
  const int scale = symbol == '*' ? left.scale + right.scale : std::max(left.scale, right.scale);
  const Term a = symbol == '*' ? left : rescaled(left, scale);
  const Term b = symbol == '*' ? right : rescaled(right, scale);
  Term result =
      spell(scale == 0 ? Type::Integer : Type::Decimal, fmt::format("({{}} {} {{}})", symbol), a, b);
  result.scale = scale;
  result.magnitude = symbol == '*' ? a.magnitude * b.magnitude : a.magnitude + b.magnitude;
  const double x = to_double(a.sample);
  const double y = to_double(b.sample);
  result.sample = symbol == '*' ? x * y : x + (symbol == '+' ? y : -y);
  return result;
}

Term RandomExpressions::rounding(const Term& value) {
  if (value.scale == 0) return like(fmt::format("({{}} % {})", dice_.pick({2, 7, 100})), value);
  const int kind = static_cast<int>(dice_.between(0, 2));
  Term result = value;
  result.scale = kind == 0 ? static_cast<int>(dice_.between(0, value.scale - 1)) : 0;
  const Int128 unit = power_of_ten(value.scale - result.scale);
  result.sql = kind == 0
                   ? fmt::format("round({}, {})", value.sql, result.scale)
                   : fmt::format(fmt::runtime(kind == 1 ? "CAST({} AS BIGINT)" : "floor({})"), value.sql);
  result.sqlite = fmt::format(fmt::runtime(kind == 2 ? "(({0} - ({0} % {1} + {1}) % {1}) / {1})"
                                                     : "((abs({0}) + {1} / 2) / {1} * sign({0}))"),
                              value.sqlite, unit);
  return result;
}

Term RandomExpressions::calendar_part() {
  struct Part {
    const char* name;
    char code;
    int typical;
  };
  const Term time = column({Type::Date, Type::Timestamp});
  const Part part = dice_.pick<Part>({{"year", 'Y', 2000},
                                      {"month", 'm', 6},
                                      {"day", 'd', 15},
                                      {"hour", 'H', 12},
                                      {"dow", 'w', 3},
                                      {"doy", 'j', 100}});
  return {fmt::format("extract({} FROM {})", part.name, time.sql),
          fmt::format("CAST(strftime('%{}', {}) AS INTEGER)", part.code, time.sqlite),
          Type::Integer,
          0,
          2100,
          Decimal{part.typical}};
}

Term RandomExpressions::exact_number(int depth) {
  if (depth <= 0 || dice_.chance(25))
    return dice_.chance(6) ? calendar_part() : column({Type::Integer, Type::Decimal});
  const Term left = exact_number(depth - 1);
  const Term right = dice_.chance(35)
                         ? literal(Decimal{dice_.between(-20, 120), dice_.pick({0, 0, 1, 2})}, Type::Decimal)
                         : exact_number(depth - 1);
  const Term a = rescaled(left, right.scale);
  const Term b = rescaled(right, left.scale);
  Term result;
  switch (dice_.between(0, 9)) {
    case 0:
      result = like(dice_.chance(50) ? "abs({})" : "(- {})", left);
      break;
    case 1:
      result = like("coalesce({}, {})", a, b);
      break;
    case 2:
      result = like(dice_.chance(70) ? "CASE WHEN {2} THEN {0} ELSE {1} END" : "CASE WHEN {2} THEN {0} END",
                    a, b, condition(depth - 1));
      break;
    case 3:
      result = rounding(left);
      break;
    default:
      result = arithmetic(left, right);
  }
  return result.magnitude > kLargestDigits || result.scale > kLargestScale ? left : result;
}

Term RandomExpressions::float_number(int depth) {
  Term base = column({Type::Float});
  if (depth <= 0 || dice_.chance(40)) return base;
  computes_with_floats_ = true;
  const Term exact = as_float(exact_number(0));
  const Term inner = float_number(depth - 1);
  switch (dice_.between(0, 5)) {
    case 0:
      return like("({1} / nullif({2}, 0))", base, exact, as_float(exact_number(0)));
    case 1:
      return like(dice_.pick({"abs({})", "(- {})", "({} / 4)"}), inner);
    case 2:
      return like("CASE WHEN {2} THEN {0} ELSE {1} END", inner, exact, condition(0));
    case 3:
      return like("coalesce({}, {})", inner, exact);
    default:
      return like(dice_.pick({"({} + {})", "({} - {})", "({} * {})"}), inner,
                  dice_.chance(70) ? exact : base);
  }
}

Term RandomExpressions::text() {
  Term value = column({Type::Text});
  if (dice_.chance(80)) return value;
  const Term other = dice_.chance(50) ? literal_near(value) : column({Type::Text});
  return dice_.chance(50) ? like("coalesce({}, {})", value, other)
                          : like("CASE WHEN {2} THEN {0} ELSE {1} END", value, other, condition(0));
}

Term RandomExpressions::any(int depth) {
  switch (dice_.between(0, 9)) {
    case 0:
      return float_number(depth);
    case 1:
      return text();
    case 2:
    case 3:
      return column({Type::Date, Type::Timestamp, Type::Boolean, Type::Float});
    default:
      return exact_number(depth);
  }
}

Term RandomExpressions::key() {
  if (dice_.chance(65)) return any(0);
  if (dice_.chance(25)) return condition(0);
  if (dice_.chance(70)) return exact_number(1);
  const Term time = column({Type::Date, Type::Timestamp});
  const auto [unit, pattern] = dice_.pick<std::pair<const char*, const char*>>(
      {{"year", "%Y-01-01"}, {"month", "%Y-%m-01"}, {"day", "%Y-%m-%d"}});
  return {fmt::format("CAST(date_trunc('{}', {}) AS DATE)", unit, time.sql),
          fmt::format("strftime('{}', {})", pattern, time.sqlite), Type::Date};
}

Term RandomExpressions::comparison(const Term& left, const Term& right) {
  return spell(Type::Boolean,
               fmt::format("({{}} {} {{}})", dice_.pick({"=", "<>", "<", "<=", ">", ">=", "<", ">"})),
               rescaled(left, right.scale), rescaled(right, left.scale));
}

Term RandomExpressions::simple_condition(int depth) {
  const std::string negation = dice_.chance(25) ? "NOT " : "";
  const Term value = any(depth);
  const Term first = literal_near(value);
  const Term second = literal_near(value);
  const int scale = std::max({value.scale, first.scale, second.scale});
  const auto with_both = [&](const std::string& pattern) {
    return spell(Type::Boolean, "({0} " + negation + pattern + ")", rescaled(value, scale),
                 rescaled(first, scale), rescaled(second, scale));
  };
  switch (dice_.between(0, 11)) {
    case 0:
      return spell(Type::Boolean, "({} IS " + negation + "NULL)", value);
    case 1:
    case 2:
      return with_both(std::is_lteq(compare(first.sample, second.sample)) ? "BETWEEN {1} AND {2}"
                                                                          : "BETWEEN {2} AND {1}");
    case 3:
      return with_both(dice_.chance(20) ? "IN ({1}, NULL, {2})" : "IN ({1}, {2})");
    case 4:
      return spell(Type::Boolean,
                   "({} " + negation + "LIKE '" +
                       dice_.pick({"a%", "%a", "%an%", "_", "b_", "%", "B%", "_clair", "m%o%", "__"}) + "')",
                   text());
    case 5:
      return comparison(exact_number(depth), exact_number(0));
    case 6:
      return dice_.chance(50) ? comparison(text(), text()) : column({Type::Boolean});
    default:
      return dice_.chance(80) ? comparison(value, first) : comparison(first, value);
  }
}

Term RandomExpressions::condition(int depth) {
  if (depth <= 0 || dice_.chance(35)) return simple_condition(depth);
  const Term left = condition(depth - 1);
  return spell(
      Type::Boolean,
      dice_.pick({"({} AND {})", "({} AND {})", "({} OR {})", "({} OR {})", "(NOT ({} AND {}))", "(NOT {})"}),
      left, condition(depth - 1));
}

}  // namespace clscope::test
