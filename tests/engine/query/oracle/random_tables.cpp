#include "tests/engine/query/oracle/random_tables.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/table/encode.h"

namespace clscope::test {
namespace {

const std::vector<std::string> kWords{"",       "a",      "A",    "ab",  "abc",   "b",     "ba",
                                      "banana", "Banana", "50%",  "a_b", "it's",  "zebra", "Zulu",
                                      "éclair", "日本",   " pad", "x y", "mango", "melon"};

enum class Shape : std::uint8_t { Even, Skewed, Outliers, Sentinel, LongTail, MostlyOne };

// From 0 to `most`.
std::int64_t draw(Dice& dice, Shape shape, std::int64_t most) {
  switch (shape) {
    case Shape::Skewed:
      return dice.between(0, dice.chance(90) ? most / 100 : most);
    case Shape::Outliers:
      return dice.chance(1) ? dice.between(0, most) : most / 3 + dice.between(0, most / 500);
    case Shape::Sentinel:
      return dice.chance(10) ? 0 : most - dice.between(0, most / 200);
    case Shape::LongTail:
      return std::llround(
          std::pow(static_cast<double>(most), static_cast<double>(dice.between(1, 1000)) / 1000));
    case Shape::MostlyOne:
      return dice.chance(85) ? most / 2
                             : most / 2 + dice.between(-most / 2, most / 2) / dice.pick({1, 50, 2000});
    default:
      return dice.between(0, most);
  }
}

PlainColumn random_column(Dice& dice, std::string name, Type type, std::size_t rows, std::int64_t low,
                          std::int64_t high, const std::function<Value(std::int64_t)>& value_of) {
  if (dice.chance(6)) high = low;
  const int nulls = dice.chance(3) ? 100 : dice.pick({0, 0, 0, 2, 20, 70});
  const Shape shape = dice.chance(45) ? Shape::Even : static_cast<Shape>(dice.between(1, 5));
  const std::int64_t step = dice.chance(15) ? dice.pick({2, 5, 10}) : 1;
  std::vector<std::int64_t> numbers(rows);
  for (std::int64_t& number : numbers) number = low + draw(dice, shape, (high - low) / step) * step;
  if (dice.chance(20)) std::ranges::sort(numbers);
  PlainColumn column{std::move(name), type};
  for (const std::int64_t number : numbers)
    column.values.push_back(dice.chance(nulls) ? Value{} : value_of(number));
  return column;
}

PlainColumn numbers(Dice& dice, std::string name, std::size_t rows, std::int64_t width, int scale = 0) {
  const std::int64_t low = dice.pick<std::int64_t>({0, 1, -width / 2, -width, width / 3});
  PlainColumn column = random_column(dice, std::move(name), scale == 0 ? Type::Integer : Type::Decimal, rows,
                                     low, low + width, [=](std::int64_t digits) {
                                       return Decimal{digits, scale};
                                     });
  column.scale = scale;
  return column;
}

PlainColumn words(Dice& dice, std::string name, std::size_t rows) {
  const std::int64_t first = dice.between(0, 8);
  return random_column(dice, std::move(name), Type::Text, rows, first,
                       dice.between(first, std::ssize(kWords) - 1),
                       [](std::int64_t word) { return kWords[word]; });
}

}  // namespace

void add_tables(QueryEngine& engine, const std::vector<PlainTable>& tables) {
  for (const PlainTable& table : tables) {
    std::vector<ColumnSource> sources;
    sources.reserve(table.columns.size());
    for (const PlainColumn& column : table.columns)
      sources.push_back(source_of_values(column.name, column.type, column.values));
    engine.add_table(table.name, encode_table(table.rows(), sources));
  }
}

std::vector<PlainTable> random_tables(Dice& dice, std::size_t most_rows) {
  const auto awkward = dice.pick<std::size_t>({0, 1, 7, 31, 33, 93, 511, 512, 513, 1025});
  const std::size_t rows =
      std::min(most_rows, dice.chance(25) ? awkward : most_rows - dice.bits() % most_rows);
  PlainTable t{"t", {{"id"}}};
  for (std::size_t row = 0; row < rows; ++row) t.columns[0].values.emplace_back(Decimal{row});
  t.columns.push_back(numbers(dice, "k", rows, dice.pick({1, 3, 7, 20})));
  t.columns.push_back(numbers(dice, "i", rows, dice.pick({127, 128, 255, 256, 1000})));
  t.columns.push_back(numbers(dice, "j", rows, dice.pick({300, 65'535, 65'536, 1'000'000})));
  t.columns.push_back(numbers(dice, "w", rows, std::int64_t{1} << dice.pick({31, 32, 33, 40})));
  t.columns.push_back(numbers(dice, "d", rows, dice.pick({10, 999, 250'000}), 2));
  t.columns.push_back(numbers(dice, "e", rows, dice.pick({50, 40'000}), 3));
  const double unit = dice.pick({0.25, 1.0 / 3, 1e-3 / 7});
  const std::int64_t most = dice.pick({20, 100'000});
  t.columns.push_back(random_column(dice, "f", Type::Float, rows, dice.chance(50) ? -most : 0, most,
                                    [=](std::int64_t units) { return static_cast<double>(units) * unit; }));
  t.columns.push_back(words(dice, "s", rows));
  t.columns.push_back(words(dice, "r", rows));
  const auto first_day = dice.pick<std::int64_t>({-400, 10'900, 19'700});
  t.columns.push_back(random_column(dice, "born", Type::Date, rows, first_day,
                                    first_day + dice.pick({40, 1500}),
                                    [](std::int64_t days) { return Date{days}; }));
  t.columns.push_back(random_column(dice, "seen", Type::Timestamp, rows, first_day * 86'400,
                                    (first_day + dice.pick({2, 800})) * 86'400,
                                    [](std::int64_t seconds) { return Timestamp{seconds * 1'000'000}; }));
  t.columns.push_back(
      random_column(dice, "flag", Type::Boolean, rows, 0, 1, [](std::int64_t bit) { return bit == 1; }));

  const std::int64_t spacing = dice.pick({1, 1, 3, 1'000'003});
  t.columns.push_back(random_column(dice, "link", Type::Integer, rows, -5, 25,
                                    [=](std::int64_t n) { return Decimal{Int128{n} * spacing}; }));
  PlainTable u{"u", {{"code"}, {"word", Type::Text}}};
  const std::size_t start = dice.bits() % kWords.size();
  for (std::size_t i = 0; i < kWords.size(); ++i) {
    if (dice.chance(20)) continue;
    const auto place = static_cast<std::int64_t>((start + i * 7) % kWords.size());
    u.columns[0].values.push_back(dice.chance(5) ? Value{} : Decimal{Int128{place - 2} * spacing});
    u.columns[1].values.emplace_back(kWords[i]);
  }
  u.columns.push_back(numbers(dice, "v", u.rows(), 500));
  u.columns.push_back(numbers(dice, "price", u.rows(), 9999, 2));
  u.columns.push_back(words(dice, "label", u.rows()));
  return {t, u};
}

}  // namespace clscope::test
