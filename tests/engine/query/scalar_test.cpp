// The kernels against a plain loop over the values, on columns at the edges of the encoding.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "tests/engine/query/engine_setups.h"
#include "tests/engine/query/oracle/random_queries.h"

namespace clscope::test {
namespace {

struct Shape {
  std::string name;
  Type type;
  std::function<Value(Dice&)> draw;
};

// Each byte is one at which a signed comparison would go wrong, or its neighbour.
Int128 edge_bytes(Dice& dice, int bytes) {
  Int128 code = 0;
  for (int i = 0; i < bytes; ++i) code = code * 256 + dice.pick({0, 1, 127, 128, 129, 254, 255});
  return code;
}

std::vector<Shape> shapes() {
  using Int64 = std::numeric_limits<std::int64_t>;
  using Double = std::numeric_limits<double>;
  return {
      {"one byte", Type::Integer, [](Dice& dice) { return Decimal{edge_bytes(dice, 1)}; }},
      {"four bytes", Type::Integer, [](Dice& dice) { return Decimal{edge_bytes(dice, 4)}; }},
      {"negative base", Type::Integer, [](Dice& dice) { return Decimal{edge_bytes(dice, 3) - 9'000'001}; }},
      {"all of int64", Type::Integer,
       [](Dice& dice) {
         return Decimal{dice.chance(10) ? dice.pick({Int64::min(), Int64::max()})
                                        : edge_bytes(dice, 8) + Int64::min()};
       }},
      {"all of uint64", Type::Integer,
       [](Dice& dice) { return Decimal{dice.chance(10) ? UINT64_MAX : dice.bits()}; }},
      {"stepped decimal", Type::Decimal,
       [](Dice& dice) {
         return Decimal{Int128{dice.between(-400, 90)} * 25, 2};
       }},
      {"float", Type::Float,
       [](Dice& dice) { return static_cast<double>(dice.between(-1'000'000, 3'000'000)) / 7; }},
      {"float of any size", Type::Float,
       [](Dice& dice) {
         return std::ldexp(static_cast<double>(dice.between(1, 999)),
                           static_cast<int>(dice.between(-1074, 990)));
       }},
      {"special floats", Type::Float,
       [](Dice& dice) {
         return dice.pick({0.0, -0.0, 1.5, -2.25, Double::denorm_min(), Double::infinity(),
                           -Double::infinity(), Double::quiet_NaN()});
       }},
      {"constant", Type::Integer, [](Dice&) { return Decimal{-42}; }},
      {"all NULL", Type::Integer, [](Dice&) { return Null{}; }},
  };
}

// A value of the column, one beside it, one finer than its scale, or one outside its range.
Value literal_for(Dice& dice, const Shape& shape) {
  const Value value = shape.draw(dice);
  if (const auto* number = std::get_if<double>(&value)) {
    return dice.pick({*number, *number, std::nextafter(*number, 1e308), 1e305, -1e305});
  }
  const Decimal number = is_null(value) ? Decimal{} : std::get<Decimal>(value);
  return dice.pick<Decimal>({number,
                             number,
                             {number.digits + dice.pick({-1, 1}), number.scale},
                             {number.digits * 1000 + dice.pick({-1, 1}), number.scale + 3},
                             {power_of_ten(25) * dice.pick({-1, 1})}});
}

struct Predicate {
  std::string sql;
  std::function<bool(const Value&)> holds;
};

Predicate random_predicate(Dice& dice, const Shape& shape, const std::string& column) {
  const Value a = literal_for(dice, shape);
  const Value b = literal_for(dice, shape);
  const std::string symbol = dice.pick({"<", "<=", "=", "<>", ">=", ">", "BETWEEN", "BETWEEN"});
  const bool between = symbol == "BETWEEN";
  return {fmt::format("{} {} {}{}", column, symbol, sql_literal(a), between ? " AND " + sql_literal(b) : ""),
          [=](const Value& value) {
            if (is_null(value)) return false;
            const std::weak_ordering order = compare(value, a);
            if (between) return std::is_gteq(order) && std::is_lteq(compare(value, b));
            return symbol.find(std::is_lt(order) ? '<' : std::is_gt(order) ? '>' : '=') != std::string::npos;
          }};
}

// count(*), count(x), sum(x), min(x), max(x), avg(x)
std::vector<std::string> aggregates_of(std::vector<Value> values) {
  const std::string rows = std::to_string(values.size());
  std::erase_if(values, is_null);
  if (values.empty()) return {rows, "0", "NULL", "NULL", "NULL", "NULL"};
  Decimal exact;
  long double total = 0;
  for (const Value& value : values) {
    if (const auto* number = std::get_if<Decimal>(&value)) {
      exact = {exact.digits + number->digits, number->scale};
    } else {
      total += std::get<double>(value);
    }
  }
  const Value sum =
      std::holds_alternative<double>(values.front()) ? Value(static_cast<double>(total)) : exact;
  const auto [least, most] = std::ranges::minmax_element(
      values, [](const Value& a, const Value& b) { return std::is_lt(compare(a, b)); });
  return {rows,           std::to_string(values.size()),
          to_text(sum),   to_text(*least),
          to_text(*most), to_text(to_double(sum) / static_cast<double>(values.size()))};
}

class AgainstScalarLoop : public WithEngine {
 protected:
  // Selects on x, then on y among its candidates; aggregates and fetches x.
  void check(Dice& dice, const Shape& x, const Shape& y, std::size_t rows, bool every_width) {
    PlainTable table{"t", {{"x", x.type}, {"y", y.type}}};
    const int nulls = dice.pick({0, 0, 15});
    for (std::size_t row = 0; row < rows; ++row) {
      table.columns[0].values.push_back(dice.chance(nulls) ? Value{} : x.draw(dice));
      table.columns[1].values.push_back(y.draw(dice));
    }
    add_tables(engine(), {table});
    const bool both = dice.chance(50);
    const Predicate on_x = random_predicate(dice, x, "x");
    const Predicate on_y = random_predicate(dice, y, "y");
    const std::string source = " FROM t WHERE " + on_x.sql + (both ? " AND " + on_y.sql : "");
    SCOPED_TRACE(fmt::format("{} rows of {} and {}:{}", rows, x.name, y.name, source));

    std::vector<Value> selected;
    TextRows fetched;
    for (std::size_t row = 0; row < rows; ++row) {
      if (!on_x.holds(table.columns[0].values[row]) || (both && !on_y.holds(table.columns[1].values[row])))
        continue;
      selected.push_back(table.columns[0].values[row]);
      fetched.push_back({to_text(selected.back()), to_text(table.columns[1].values[row])});
    }
    const std::string sql = "SELECT count(*), count(x), sum(x), min(x), max(x), avg(x)" + source;
    const int full_bits = std::max(engine().bounds(sql).full_bits, 1);
    std::vector<int> widths;
    for (int bits = 1; bits <= full_bits; bits += every_width ? 1 : 13) widths.push_back(bits);
    const TextRows expected{aggregates_of(selected)};
    ASSERT_EQ(fault_in(engine(), {.sql = sql}, expected, widths), "");
    ASSERT_EQ(difference(rows_of(engine(), "SELECT *" + source), fetched), "");

    const Bounds full = engine().bounds(sql, full_bits);
    ASSERT_EQ(full.sure_rows, selected.size());
    ASSERT_EQ(full.candidate_rows, selected.size());
    if (std::ranges::all_of(
            selected, [](const Value& value) { return is_null(value) || std::isfinite(to_double(value)); })) {
      ASSERT_EQ(difference(full.low, expected) + difference(full.high, expected), "") << "at full width";
    }
  }
};

TEST_P(AgainstScalarLoop, AnswersAreEqualAndBoundsHoldAtEveryWidth) {
  Dice dice(2);
  const std::vector<Shape> all = shapes();
  for (std::uint64_t round = 0; round < rounds(1); ++round) {
    for (const Shape& shape : all) {
      for (const std::size_t rows : {0, 1, 7, 33, 93, 144, 511, 513, 4096, 9001}) {
        ASSERT_NO_FATAL_FAILURE(check(dice, shape, dice.pick(all), rows, rows == 93 || rows == 513));
      }
    }
  }
}

TEST_P(AgainstScalarLoop, FullSizeChunksWithARemainderAreRight) {
  Dice dice(5);
  check(dice, shapes()[2], shapes()[0], (1U << 20U) + 65'537, false);
}

INSTANTIATE_TEST_SUITE_P(Fixed, AgainstScalarLoop, testing::ValuesIn(both_forms()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clscope::test
