#include "engine/query/parse/syntax.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <climits>
#include <limits>
#include <random>
#include <thread>

#include "engine/query/parse/limits.h"
#include "engine/query/query_engine.h"

namespace clscope::syntax {
namespace {

using testing::HasSubstr;

// "(Binary:+ Column:a Number:1)"
std::string show(const Expression& expression) {
  constexpr std::array kKinds{"Column", "Star",     "All",     "Subquery", "Number", "String", "Boolean",
                              "Null",   "Interval", "Cast",    "Negate",   "Binary", "And",    "Or",
                              "Not",    "IsNull",   "Between", "In",       "Like",   "Case",   "Call"};
  std::string text = kKinds.at(static_cast<std::size_t>(expression.kind));
  if (!expression.qualifier.empty()) text += ':' + expression.qualifier;
  if (!expression.text.empty()) text += ':' + expression.text;
  if (expression.distinct) text += " distinct";
  for (const Expression& operand : expression.operands) text += ' ' + show(operand);
  return expression.operands.empty() ? text : '(' + text + ')';
}

SqlError refusal(const std::string& sql) {
  try {
    parse(sql);
  } catch (const SqlError& error) {
    return error;
  }
  return {"accepted", 0};
}

std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

TEST(Syntax, ExpressionsKeepTheirMeaningAndSpelling) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"-1", "(Negate Number:1)"},
      {"-(- 1.50)", "Number:1.50"},
      {"0", "Number:0"},
      {"1_000_000 + .5e-3", "(Binary:+ Number:1000000 Number:.5e-3)"},
      {"99999999999999999999999", "Number:99999999999999999999999"},
      {"a!=-1", "(Binary:<> Column:a (Negate Number:1))"},
      {"a==1", "(Binary:= Column:a Number:1)"},
      {"1+a%-2", "(Binary:+ Number:1 (Binary:% Column:a (Negate Number:2)))"},
      {R"(T . "a ""b" /* x /* y */ */ <= Größe -- z)", R"((Binary:<= Column:T:a "b Column:Größe))"},
      {R"('it''s \ é')", R"(String:it's \ é)"},
      {"User", "Column:User"},
      {"TRUE or false OR null", "(Or Boolean:true Boolean:false Null)"},
      {"a not in (1, -2)", "(Not (In Column:a Number:1 (Negate Number:2)))"},
      {"a NOT BETWEEN 1 AND 2", "(Not (Between Column:a Number:1 Number:2))"},
      {"a is not null", "(Not (IsNull Column:a))"},
      {"a not ilike 'x' escape '!'", "(Not (Like:ilike Column:a String:x String:!))"},
      {"a like lower('x')", "(Like:like Column:a (Call:lower String:x))"},
      {"a is not false", "(Not (Case (Not Column:a) Boolean:true Boolean:false))"},
      {"case a when 1 then 2 end", "(Case (Binary:= Column:a Number:1) Number:2 Null)"},
      {"nullif(a, 0)", "(Case (Binary:= Column:a Number:0) Null Column:a)"},
      {"DATE '2020-01-01'", "(Cast:date String:2020-01-01)"},
      {"a::numeric(10)", "(Cast:decimal Column:a Number:10 Number:0)"},
      {"cast(a as double precision)", "(Cast:double Column:a)"},
      {"a::float", "(Cast:real Column:a)"},
      {"a::INT::varchar(3)", "(Cast:text (Cast:integer Column:a))"},
      {"interval '90' DAY (3)", "Interval:90 day"},
      {"INTERVAL 3 weeks", "Interval:3 weeks"},
      {"interval '1 year' > '2 day'::interval", "(Binary:> Interval:1 year Interval:2 day)"},
      {"EXTRACT(YEAR FROM d)", "(Call:date_part String:year Column:d)"},
      {"COUNT(*)", "(Call:count Star)"},
      {"count(distinct a)", "(Call:count distinct Column:a)"},
      {"count(*) filter (where a)", "(Call:count (Case Column:a Number:1 Null))"},
      {"Coalesce(a, 1)", "(Call:coalesce Column:a Number:1)"},
      {"percentile_cont(0.5) within group (order by a)", "(Call:quantile_cont Column:a Number:0.5)"},
  };
  for (const auto& [sql, expected] : cases) EXPECT_EQ(show(parse_expression(sql)), expected) << sql;
}

TEST(Syntax, ReadsEveryClause) {
  const std::string long_name = repeated("Long", 40);
  const Select select =
      parse("SELECT DISTINCT (a + 1) * 2, sum( b ) AS Total, c \"x y\", d AS from, u.*, " + long_name +
            " AS " + long_name +
            " FROM Trips t LEFT JOIN zones AS Z USING (Id), u WHERE a GROUP BY 1, c HAVING b "
            "ORDER BY a DESC, b NULLS FIRST LIMIT 5 OFFSET 6;");
  EXPECT_TRUE(select.distinct);
  std::vector<std::string> outputs;
  for (const Output& output : select.outputs) outputs.push_back(output.source + '|' + output.alias);
  EXPECT_THAT(outputs, testing::ElementsAre("(a + 1) * 2|", "sum( b )|Total", "c|x y", "d|from", "u.*|",
                                            long_name + '|' + long_name));
  ASSERT_EQ(select.from.size(), 3);
  EXPECT_EQ(select.from[0].name + select.from[0].alias + select.from[1].alias, "TripstZ");
  EXPECT_EQ(select.from[1].join, JoinKind::Left);
  EXPECT_EQ(show(select.from[1].on.value()), "(Binary:= Column:Id Column:Z:Id)");
  EXPECT_FALSE(select.from[2].on);
  EXPECT_EQ(select.group_by.size(), 2);
  EXPECT_TRUE(select.where && select.having);
  ASSERT_EQ(select.order_by.size(), 2);
  EXPECT_TRUE(select.order_by[0].descending && !select.order_by[0].nulls_first);
  EXPECT_TRUE(!select.order_by[1].descending && select.order_by[1].nulls_first);
  EXPECT_EQ(select.limit.value().text + select.offset.value().text, "56");
  EXPECT_FALSE(parse("select 1 limit all").limit);
  EXPECT_EQ(parse("select 1 fetch first row only").limit.value().text, "1");
}

TEST(Syntax, RefusesByNameAtThePlace) {
  // The | marks where the caret belongs.
  const std::vector<std::pair<std::string, std::string>> cases{
      {"|", "empty"},
      {"|delete from t", "delete is not supported"},
      {"select 1; |select 2", "more than one statement"},
      {"select 1 |union select 2", "UNION"},
      {"|with a as (select 1) select 2", "WITH"},
      {"select |distinct on (a) b from t", "DISTINCT ON"},
      {"select a from t where a |in (select 1)", "subquery"},
      {"select a from (|select 1) x", "subquery"},
      {"select sum(a) |over () from t", "window function"},
      {"select sum(a |order by b) from t", "ORDER BY inside"},
      {"select a from t |right join u on a = b", "RIGHT JOIN"},
      {"select a from t |natural join u", "NATURAL JOIN"},
      {"select a from t |tablesample system (1)", "TABLESAMPLE"},
      {"select a from t group by |rollup (a)", "ROLLUP"},
      {"select |top 10 * from t", "TOP"},
      {"select a from t |for update", "FOR UPDATE"},
      {"select a |& 2", "operator &"},
      {"select a |similar to 'b' escape '!'", "SIMILAR TO"},
      {"select a |at time zone 'UTC'", "AT TIME ZONE"},
      {"select a::|uuid", "type uuid"},
      {"select |current_date", "current_date"},
      {"select |E'a'", "prefix E"},
      {"select |`a`", "backticks"},
      {"select |2019_total", "double quotes"},
      {"select 'é', |'a", "never closed"},
      {"select 'éé', |end from t", "put it in double quotes"},
      {"select 'a'\n|'b'", "syntax error"},
      {"select a from t where| ", "ends too early"},
      {"select |from t", "at least one column"},
  };
  for (auto [sql, message] : cases) {
    const std::size_t place = sql.find('|');
    const SqlError error = refusal(sql.erase(place, 1));
    EXPECT_THAT(error.what(), HasSubstr(message)) << sql;
    EXPECT_EQ(error.offset(), place) << sql;
  }
  EXPECT_THROW(parse_expression("a > 1 order by a"), SqlError);
}

TEST(Syntax, RefusesWhatIsTooLongOrTooDeep) {
  EXPECT_THAT(refusal("select 1" + repeated(" ", kMaxSqlBytes)).what(), HasSubstr("limit is 100000"));
  for (const std::string& deep :
       {repeated("(", 40'000), "1" + repeated("+1", 49'000), repeated("not ", 20'000) + "a",
        "a" + repeated("::int", 19'000), "a" + repeated(" isnull", 14'000),
        "1 from t" + repeated(" cross join t", 7000),
        repeated("case when a then ", 300) + "1" + repeated(" end", 300)}) {
    EXPECT_THAT(refusal("select " + deep).what(), HasSubstr("nested more than 200")) << deep.substr(0, 20);
  }
  EXPECT_THAT(refusal("select " + repeated("nullif(", 60) + "a" + repeated(", 1)", 60)).what(),
              HasSubstr("too large"));
  EXPECT_EQ(parse_expression("a in (0" + repeated(",1", 10'000) + ")").operands.size(), 10'002);
  EXPECT_EQ(parse_expression("a" + repeated(" or a", 5000)).operands.size(), 5001);
}

TEST(Syntax, AnyRunOfWordsIsReadOrRefusedWithinTheText) {
  constexpr std::array kWords{"a",     "1",      "-",        "(",        ")",   ",",        "'x'",
                              "\"q\"", "as",     "from",     "t",        ".",   "*",        "[",
                              "]",     "::",     "int",      "interval", "day", "not",      "in",
                              "is",    "null",   "join",     "using",    "%",   "order by", "group by",
                              "limit", "count(", "distinct", "within",   ";",   "é",        "'"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string sql = "select ";
    for (auto words = random() % 8; words > 0; --words)
      sql += kWords.at(random() % kWords.size()) + std::string(random() % 2, ' ');
    const SqlError error = refusal(sql);
    accepted += static_cast<int>(error.what() == std::string("accepted"));
    ASSERT_LE(error.offset(), sql.size()) << sql;
  }
  EXPECT_GT(accepted, 100);
}

TEST(Syntax, ParsingOnManyThreadsUsesUpNoKeysOfThreads) {
  for (int i = 0; i <= PTHREAD_KEYS_MAX; ++i) std::thread([] { parse("select 1"); }).join();
  for (int i = 0; i <= PTHREAD_KEYS_MAX; ++i) parse_expression("a in (0" + repeated(",1", 600) + ")");
  pthread_key_t key{};
  ASSERT_EQ(pthread_key_create(&key, nullptr), 0);
  pthread_key_delete(key);
}

TEST(SqlError, PutsTheCaretUnderTheCharacter) {
  EXPECT_EQ(SqlError("bad", 13).with_caret("select 'é', x"), "bad\n  select 'é', x\n              ^");
  EXPECT_EQ(SqlError("bad", 10).with_caret("select\r\n\ta,\r\nb"), "bad\n  line 2:  a,\n            ^");
  EXPECT_LT(SqlError("bad", 5000).with_caret(repeated("é", 5000)).size(), 200);
}

TEST(Spelling, QuotesOnlyWhereNeeded) {
  for (const char* name : {"fare", "Date", "year", "Größe", "count"}) EXPECT_EQ(sql_name(name), name);
  for (const char* name :
       {"Cost Total $", "order", "left", "true", "user", "2019", "a.b", "a--", " a", "null"}) {
    EXPECT_EQ(sql_name(name), fmt::format("\"{}\"", name));
  }
  EXPECT_EQ(sql_name("a\"b"), R"("a""b")");
  EXPECT_EQ(sql_literal(std::string("it's")), "'it''s'");
  EXPECT_EQ(sql_literal(Decimal{-150, 2}), "-1.50");
  EXPECT_EQ(sql_literal(Date{1}), "DATE '1970-01-02'");
  EXPECT_EQ(sql_literal(Timestamp{1'500'000}), "TIMESTAMP '1970-01-01 00:00:01.5'");
  EXPECT_EQ(sql_literal(-std::numeric_limits<double>::infinity()), "CAST('-Infinity' AS DOUBLE)");
  EXPECT_EQ(sql_literal(Null{}), "NULL");
}

}  // namespace
}  // namespace clscope::syntax
