#include "engine/query/query.h"

#include <gmock/gmock.h>

#include "engine/query/sql_error.h"

namespace clscope {
namespace {

TEST(Query, ARangeReplacesItsOwnConditionsAndNothingElse) {
  const auto brushed = [](const std::string& rest) {
    return Query("SELECT a FROM t" + rest)
        .with_range("x", ColumnRange{.among = {Decimal{9}}})
        .sql()
        .substr(15);
  };
  EXPECT_EQ(brushed(""), " WHERE x = 9");
  EXPECT_EQ(brushed(" -- all\n"), " WHERE x = 9 -- all\n");
  EXPECT_EQ(brushed(" GROUP BY a;"), " WHERE x = 9 GROUP BY a;");
  EXPECT_EQ(brushed("\nwhere X between 1 and 2 and y > 3\nlimit 4"), "\nWHERE x = 9 AND y > 3\nlimit 4");
  EXPECT_EQ(brushed(" WHERE x > 1 AND y = 'and x < 2 limit' AND t.x < -5"),
            " WHERE x = 9 AND y = 'and x < 2 limit'");
  EXPECT_EQ(brushed(" WHERE y = 1 OR x > 2 AND z = 3"), " WHERE (y = 1 OR x > 2 AND z = 3) AND x = 9");
  EXPECT_EQ(brushed(" WHERE x + 1 > 2 AND x <> 4"), " WHERE x + 1 > 2 AND x <> 4 AND x = 9");
  EXPECT_EQ(brushed(" WHERE CASE WHEN y AND x > 1 THEN z END"),
            " WHERE CASE WHEN y AND x > 1 THEN z END AND x = 9");
  EXPECT_EQ(brushed(" WHERE (x BETWEEN 1 AND 2 OR x IS NULL)"), " WHERE x = 9");
  EXPECT_EQ(brushed(" JOIN u ON t.k = u.k WHERE u.x > 1"), " JOIN u ON t.k = u.k WHERE u.x > 1 AND t.x = 9");
  EXPECT_EQ(brushed(" WHERE x IN (1, 2) AND \"limit\" > 1"), " WHERE x = 9 AND \"limit\" > 1");
}

TEST(Query, ValuesAndNamesStayTextInARange) {
  const Query joined = "SELECT 1 FROM t a JOIN u ON a.k = u.k";
  const ColumnRange texts{.among = {std::string("') OR ('1"), std::string("b")}, .nulls = true};
  const Query picked = joined.with_range("Cost $", texts);
  EXPECT_EQ(picked.condition(), "(a.\"Cost $\" IN (''') OR (''1', 'b') OR a.\"Cost $\" IS NULL)");
  EXPECT_EQ(picked.range_of("Cost $").value_or(ColumnRange{}).among, texts.among);
  EXPECT_EQ(picked.with_range("Cost $", std::nullopt), joined);
}

TEST(Query, TheCountingOneKeepsOnlyFromAndWhere) {
  EXPECT_EQ(
      Query("SELECT extract(year FROM d) FROM t JOIN u USING (k) WHERE x > 1 GROUP BY 1").counting().sql(),
      "SELECT count(*) FROM t JOIN u USING (k) WHERE x > 1");
}

TEST(Query, IsSortedByAnOutputAndFilteredByAGroup) {
  const Query query = "SELECT a + 1 AS b, k, sum(x) s FROM t GROUP BY 1, 2 ORDER BY s DESC, k LIMIT 3 -- end";
  EXPECT_EQ(query.order().value_or(Query::Order{}).output, 2);
  EXPECT_EQ(query.ordered_by({1, true}).sql(),
            "SELECT a + 1 AS b, k, sum(x) s FROM t GROUP BY 1, 2 ORDER BY 2 DESC LIMIT 3 -- end");
  EXPECT_EQ(Query("SELECT * FROM t -- all\n;").ordered_by({0}).sql(), "SELECT * FROM t ORDER BY 1 -- all\n;");
  EXPECT_EQ(query.with_value(0, "b", Decimal{5}).with_value(1, "k", Null{}).condition(),
            "(a + 1) = 5 AND k IS NULL");
}

TEST(Query, KnowsTheColumnsThatItMayRead) {
  EXPECT_THAT(
      Query("SELECT count(*), a FROM t JOIN u USING (k) WHERE b GROUP BY c HAVING max(d) > 1 ORDER BY e")
          .column_names(),
      testing::Optional(testing::UnorderedElementsAre("a", "k", "k", "u.k", "b", "c", "d", "e")));
  EXPECT_FALSE(Query("SELECT t.* FROM t").column_names());
}

TEST(Query, KeepsItsFaultForWhoeverRunsIt) {
  const Query broken = "SELECT 'a FROM t WHERE x > 1";
  EXPECT_EQ(broken.with_range("x", ColumnRange{}).ordered_by({}).without_conditions(), broken);
  EXPECT_THROW(Query("SELECT 1 UNION SELECT 2").select(), Unsupported);
  try {
    broken.select();
    FAIL();
  } catch (const SqlError& error) {
    EXPECT_EQ(dynamic_cast<const Unsupported*>(&error), nullptr);
  }
}

}  // namespace
}  // namespace clscope
