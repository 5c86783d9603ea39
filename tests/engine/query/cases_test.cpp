// Runs the SQL cases of the text files in cases/; cases/from_duckdb.py describes their form.
#include <gmock/gmock.h>

#include "engine/system/files/mapped_file.h"
#include "engine/table/calendar.h"
#include "tests/engine/query/engine_setups.h"
#include "tests/engine/query/oracle/random_queries.h"
#include "tests/support/places.h"

namespace clscope::test {
namespace {

Value read_cell(const std::string& text, Type type) {
  if (text == "NULL") return Null{};
  if (type == Type::Text) return text;
  if (type == Type::Float) return std::strtod(text.c_str(), nullptr);
  if (type == Type::Boolean) return text == "true";
  if (type == Type::Date || type == Type::Timestamp) {
    const auto part = [&](std::size_t at) { return std::stoi(text.substr(at)); };
    const std::int64_t days = days_of({part(0), part(5), part(8)}).value_or(0);
    if (type == Type::Date) return Date{days};
    return Timestamp{(days * 1440 + std::int64_t{part(11)} * 60 + part(14)) * 60'000'000 +
                     std::llround(std::stod(text.substr(17)) * 1e6)};
  }
  Decimal number{0, static_cast<int>(text.size() - 1 - std::min(text.find('.'), text.size() - 1))};
  for (const char digit : text) {
    if (digit >= '0') number.digits = number.digits * 10 + (text[0] == '-' ? '0' - digit : digit - '0');
  }
  return number;
}

PlainTable read_table(const std::vector<std::string>& lines) {
  PlainTable table{split(lines[0], " ").at(1)};
  for (const std::string& heading : split(lines[1], " | ")) {
    const std::vector<std::string> parts = split(heading, ":");
    auto type = Type::Integer;
    while (type_name(type) != parts.at(1)) type = static_cast<Type>(static_cast<int>(type) + 1);
    table.columns.push_back({parts[0], type});
  }
  for (std::size_t row = 2; row < lines.size(); ++row) {
    const std::vector<std::string> cells = split(lines[row], " | ");
    for (std::size_t i = 0; i < cells.size(); ++i)
      table.columns.at(i).values.push_back(read_cell(cells[i], table.columns[i].type));
  }
  return table;
}

class SqlCases : public WithEngine {
 protected:
  int run_file(const std::filesystem::path& file, const std::vector<int>& widths) {
    int cases = 0;
    while (!engine().tables().empty()) engine().remove_table(std::string(engine().tables().back().name));
    for (const std::string& block : split(read_file(file), "\n\n")) {
      std::vector<std::string> lines = split(block, "\n");
      std::erase_if(lines, [](const std::string& line) { return line.empty() || line[0] == '#'; });
      if (lines.empty()) continue;
      if (lines[0].starts_with("table ")) {
        add_tables(engine(), {read_table(lines)});
      } else {
        run_case(file.filename(), lines, widths);
        ++cases;
      }
    }
    return cases;
  }

 private:
  void run_case(const std::string& file, const std::vector<std::string>& lines,
                const std::vector<int>& widths) {
    RandomQuery query{.ordered = true};
    auto line = lines.begin();
    for (; !line->starts_with("----"); ++line) query.sql += *line + '\n';
    const std::vector<std::string> rule = split(*line, "---- error: ");
    TextRows expected;
    while (++line != lines.end()) expected.push_back(split(*line, " | "));
    const std::string fault = fault_in(engine(), query, expected, widths);
    if (lacks_fp64(fault)) return;
    if (rule.size() == 2) {
      EXPECT_THAT(fault, testing::AllOf(testing::StartsWith("refused"), testing::HasSubstr(rule[1])))
          << file << ": " << query.sql;
    } else if (!fault.empty()) {
      ADD_FAILURE() << file << ": " << query.sql << "  " << fault;
    }
  }
};

std::filesystem::path cases_folder() { return source_folder() / "tests/engine/query/cases"; }

TEST_P(SqlCases, GiveTheirAnswersWithinTighteningBounds) {
  int cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(cases_folder())) {
    if (entry.path().extension() == ".txt") cases += run_file(entry, {1, 8, 33});
  }
  EXPECT_GT(cases, 200);
}
INSTANTIATE_TEST_SUITE_P(Fixed, SqlCases, testing::ValuesIn(every_setup()),
                         testing::PrintToStringParamName());

class FusedSqlCases : public SqlCases {};
TEST_P(FusedSqlCases, AnswerTpch) { EXPECT_EQ(run_file(cases_folder() / "tpch.txt", {}), 3); }
INSTANTIATE_TEST_SUITE_P(Fused, FusedSqlCases, testing::ValuesIn(fused_setups()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clscope::test
