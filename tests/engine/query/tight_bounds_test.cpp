// How few rows eight bits leave undecided on the shapes that real columns have.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <random>

#include "engine/import/import.h"
#include "engine/table/encode.h"
#include "tests/engine/query/engine_setups.h"

namespace clscope::test {
namespace {

using Random = std::mt19937_64;

double uniform(Random& random, double low, double high) {
  return std::uniform_real_distribution(low, high)(random);
}
double log_normal(Random& random, double mean, double spread) {
  return std::lognormal_distribution(mean, spread)(random);
}

const std::vector<std::pair<std::string, std::function<double(Random&)>>> kShapes{
    {"outliers",
     [](Random& r) { return r() % 20'000 == 0 ? uniform(r, -1e9, 1e9) : log_normal(r, 2.7, 0.6); }},
    {"sentinel", [](Random& r) { return r() % 10 == 0 ? -9999 : uniform(r, 0, 40); }},
    {"two sentinels",
     [](Random& r) { return r() % 4 == 0 ? (r() % 2 == 0 ? -9999 : 999'999) : uniform(r, 900, 1100); }},
    {"long tail", [](Random& r) { return log_normal(r, 5, 3); }},
    {"pareto", [](Random& r) { return 10 / std::pow(uniform(r, 1e-9, 1), 1.2); }},
    {"both tails", [](Random& r) { return std::cauchy_distribution(50.0, 20.0)(r); }},
    {"mostly zeros", [](Random& r) { return r() % 10 != 0 ? 0 : log_normal(r, 3, 2); }},
    {"zeros in the middle",
     [](Random& r) { return r() % 10 < 7 ? 0 : std::cauchy_distribution(0.0, 100.0)(r); }},
    {"durations", [](Random& r) { return r() % 3 == 0 ? log_normal(r, 15, 0.5) : log_normal(r, 8, 0.3); }},
};

class TightBounds : public WithEngine {
 protected:
  // Over ranges between the column's own values, as a share of all rows.
  double most_undecided(const TablePtr& table, std::size_t column) {
    std::vector<Value> values;
    for (std::uint64_t row = 0; row < table->rows; row += table->rows / 500 + 1) {
      if (Value value = table->cell(row, column); !is_null(value)) values.push_back(std::move(value));
    }
    std::ranges::sort(values, [](const Value& a, const Value& b) { return std::is_lt(compare(a, b)); });
    engine().add_table("t", table);
    const Query all = "SELECT count(*) FROM t";
    const auto between = [&](const Value& low, const Value& high) {
      return all.with_range(table->columns[column].name, ColumnRange{{{low}}, {{high}}});
    };
    const auto rows_if_common = [&](const Value& value) {
      const std::uint64_t rows = engine().answer(between(value, value)).matching_rows;
      return rows > table->rows / 50 ? rows : 0;
    };
    Random random(1);
    std::uint64_t most = 0;
    for (int i = 0; i < 60 && !values.empty(); ++i) {
      const auto [low, high] = std::minmax({random() % values.size(), random() % values.size()});
      const Bounds bounds = engine().bounds(between(values[low], values[high]));
      const std::uint64_t undecided = bounds.candidate_rows - bounds.sure_rows;
      most = std::max(most, undecided - std::min(undecided, std::max(rows_if_common(values[low]),
                                                                     rows_if_common(values[high]))));
    }
    return static_cast<double>(most) / static_cast<double>(table->rows);
  }
};

TablePtr drawn_table(Type type, const std::function<double(Random&)>& draw) {
  Random random(7);
  std::vector<Value> values(60'000);
  for (Value& value : values) {
    const double number = draw(random);
    value = type == Type::Float ? Value(number)
                                : Decimal{std::llround(number * 100), type == Type::Decimal ? 2 : 0};
  }
  return encode_table(values.size(), {source_of_values("x", type, values)});
}

TEST_P(TightBounds, ARangeLeavesAtMostOneRowInTwentyUndecided) {
  for (const auto& [name, draw] : kShapes) {
    for (const Type type : {Type::Integer, Type::Decimal, Type::Float})
      EXPECT_LE(most_undecided(drawn_table(type, draw), 0), 0.05) << name << " as " << type_name(type);
  }
}

TEST_P(TightBounds, SumsBetweenOutliersAreNearlyKnown) {
  for (const Type type : {Type::Decimal, Type::Float}) {
    engine().add_table("t", drawn_table(type, kShapes[0].second));
    const Query query = "SELECT sum(x), avg(x) FROM t WHERE x BETWEEN 12 AND 25";
    const Bounds bounds = engine().bounds(query);
    const Row exact = engine().fetch(engine().answer(query), 0, 1).at(0);
    for (std::size_t i = 0; i < exact.size(); ++i) {
      EXPECT_NEAR(to_double(bounds.low.at(0)[i]) / to_double(exact[i]), 0.925, 0.075);
      EXPECT_NEAR(to_double(bounds.high.at(0)[i]) / to_double(exact[i]), 1.075, 0.075);
    }
  }
}

TEST_P(TightBounds, AWellSpreadColumnGetsNoFurtherPlanes) {
  EXPECT_EQ(drawn_table(Type::Decimal, [](Random& r) { return uniform(r, 0, 1000); })->planes, 17);
}

TEST_P(TightBounds, SoItIsOnRealTables) {
  const char* data = std::getenv("CLSCOPE_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "CLSCOPE_TEST_DATA is not set";
  int columns = 0;
  for (const auto& file : std::filesystem::directory_iterator(std::filesystem::path(data) / "tables")) {
    if (file.path().extension() != ".csv") continue;
    const TablePtr table = import_table({file.path()}).table;
    for (std::size_t i = 0; i < table->columns.size() && table->rows > 1000; ++i) {
      if (table->columns[i].type > Type::Float) continue;
      ++columns;
      EXPECT_LE(most_undecided(table, i), 0.05) << file.path() << ": " << table->columns[i].name;
    }
  }
  EXPECT_GT(columns, 0);
}

INSTANTIATE_TEST_SUITE_P(Fixed, TightBounds, testing::Values(both_forms().front()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clscope::test
