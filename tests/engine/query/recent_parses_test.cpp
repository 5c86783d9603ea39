// A statement that is made from an earlier one must be just what the grammar gives.
#include "engine/query/parse/recent_parses.h"

#include <gtest/gtest.h>

#include "tests/engine/query/oracle/random_queries.h"

namespace clscope::syntax {
namespace {

// Whether `next` was made from `first`.
bool reuses(const std::string& first, const std::string& next) {
  RecentParses parses;
  parses.parse(first);
  EXPECT_TRUE(parses.parse(next) == parse(next)) << first << "\nthen " << next;
  return parses.reuses() == 1;
}

TEST(RecentParses, TakeNewNumbersAndStringsAndMoveThePlacesAfterThem) {
  EXPECT_TRUE(reuses("SELECT a FROM t", "SELECT a FROM t"));
  EXPECT_TRUE(reuses(
      "SELECT count(*) FROM t WHERE a BETWEEN -1 AND 22 AND b = 'x' ORDER BY c + 1 LIMIT 3",
      "SELECT count(*) FROM t WHERE a BETWEEN -1_000.5 AND 2 AND b = 'it''s' ORDER BY c + 1 LIMIT 40"));
  EXPECT_TRUE(reuses("SELECT 1 FROM t JOIN u ON t.a = u.a + 1 JOIN v USING (b) WHERE nullif(c, 2) > d",
                     "SELECT 1 FROM t JOIN u ON t.a = u.a + 100 JOIN v USING (b) WHERE nullif(c, 20) > d"));
}

TEST(RecentParses, LeaveAllElseToTheGrammar) {
  EXPECT_FALSE(reuses("SELECT a + 1 FROM t", "SELECT a + 2 FROM t")) << "the output's name changes";
  EXPECT_FALSE(reuses("SELECT 1", "SELECT 2"));
  EXPECT_FALSE(reuses("SELECT a FROM t WHERE a < 1", "SELECT a FROM t WHERE a > 1"));
  EXPECT_FALSE(reuses("SELECT a FROM t WHERE a < 1", "SELECT a FROM t WHERE a < '1'"));
  EXPECT_FALSE(reuses("SELECT a FROM t WHERE a < 1", "SELECT a FROM t WHERE a <  1"));
  EXPECT_FALSE(reuses("SELECT a FROM t WHERE a::float(9) < 1", "SELECT a FROM t WHERE a::float(40) < 1"));
  EXPECT_FALSE(reuses("SELECT a FROM t WHERE a < b + '1 day'::interval",
                      "SELECT a FROM t WHERE a < b + '2 day'::interval"));
  EXPECT_FALSE(
      reuses("SELECT a FROM t WHERE a < b + INTERVAL 1 DAY", "SELECT a FROM t WHERE a < b + INTERVAL 2 DAY"));
}

TEST(RecentParses, AgreeWithTheGrammarOnRandomQueriesWithOtherLiterals) {
  test::Dice dice(5);
  const std::vector<test::PlainTable> tables = test::random_tables(dice, 20);
  int reused = 0;
  for (int round = 0; round < 500; ++round) {
    const std::string sql = test::random_query(dice, tables).sql;
    const Tokens tokens(sql);
    std::string other = sql;
    for (std::size_t i = tokens.size(); i-- > 0 && !tokens[i].is("from");) {
      const Token& token = tokens[i];
      if (dice.between(0, 1) == 0) continue;
      if (token.kind == Token::Kind::Number)
        other.replace(token.begin, token.end - token.begin, std::to_string(dice.between(0, 1200)));
      if (token.kind == Token::Kind::String) other.insert(token.begin + 1, "é''");
    }
    reused += reuses(sql, other) && other != sql;
  }
  EXPECT_GT(reused, 200);
}

}  // namespace
}  // namespace clscope::syntax
