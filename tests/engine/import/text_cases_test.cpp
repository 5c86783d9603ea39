// Runs the cases in cases/*.txt. A case is a "== name" line, then lines that each start with a keyword:
//   | TEXT           a line of the file, with \t, \r, \0 and \xNN; a final \ leaves the line end out
//   set NAME VALUE   an import setting
//   gives TABLE      as spelled() has it
//   units A|B        the columns' units
//   warns TEXT       part of a warning; a case without this line must have no warning
//   refused TEXT     part of the error
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "engine/system/files/mapped_file.h"
#include "tests/support/imported.h"
#include "tests/support/places.h"

namespace clscope::test {
namespace {

using testing::HasSubstr;

struct TextCase {
  std::string name;
  std::string file;
  Settings settings;
  std::string table;
  std::optional<std::string> units;
  std::vector<std::string> warnings;
  std::vector<std::string> refusal;
};

std::string unescaped(const std::string& text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t escape =
        text[i] == '\\' ? std::string_view("trn0\\x").find(text[i + 1]) : std::string::npos;
    if (escape == std::string::npos) {
      bytes += text[i];
    } else if (text[++i] == 'x') {
      bytes += static_cast<char>(std::stoi(text.substr(i + 1, 2), nullptr, 16));
      i += 2;
    } else {
      bytes += std::string_view("\t\r\n\0\\", 5)[escape];
    }
  }
  return bytes;
}

std::vector<TextCase> cases_in(const std::string& name) {
  std::vector<TextCase> cases;
  std::istringstream lines(read_file(source_folder() / "tests/engine/import/cases" / (name + ".txt")));
  for (std::string line; std::getline(lines, line);) {
    const std::string keyword = line.substr(0, line.find(' '));
    const std::string rest = line.substr(std::min(keyword.size() + 1, line.size()));
    if (keyword == "==") {
      cases.push_back({rest});
    } else if (keyword == "|") {
      cases.back().file +=
          rest.ends_with('\\') ? unescaped(rest.substr(0, rest.size() - 1)) : unescaped(rest) + '\n';
    } else if (keyword == "set") {
      cases.back().settings.push_back({rest.substr(0, rest.find(' ')), rest.substr(rest.find(' ') + 1)});
    } else if (keyword == "gives") {
      cases.back().table = unescaped(rest);
    } else if (keyword == "units") {
      cases.back().units = rest;
    } else if (keyword == "warns" || keyword == "refused") {
      (keyword == "warns" ? cases.back().warnings : cases.back().refusal).push_back(rest);
    } else {
      EXPECT_EQ(line, "") << "unknown keyword";
    }
  }
  return cases;
}

void check(const TextCase& item, std::size_t block_bytes) {
  SCOPED_TRACE(item.name + ", in blocks of " + std::to_string(block_bytes));
  try {
    const ImportedTable imported = import_bytes(item.file, item.settings, block_bytes);
    EXPECT_EQ(spelled(*imported.table), item.table);
    std::vector<std::string> units;
    for (const Column& column : imported.table->columns) units.push_back(column.unit);
    if (item.units) {
      EXPECT_EQ(fmt::to_string(fmt::join(units, "|")), *item.units);
    }
    for (const std::string& part : item.warnings) EXPECT_THAT(warnings_of(imported), HasSubstr(part));
    if (item.warnings.empty()) {
      EXPECT_EQ(warnings_of(imported), "");
    }
  } catch (const ImportError& error) {
    EXPECT_FALSE(item.refusal.empty()) << error.what();
    for (const std::string& part : item.refusal) EXPECT_THAT(error.what(), HasSubstr(part));
  }
}

class TextCases : public testing::TestWithParam<const char*> {};

TEST_P(TextCases, ReadAsStatedInBlocksOfAnySize) {
  const std::vector<TextCase> cases = cases_in(GetParam());
  ASSERT_FALSE(cases.empty());
  for (const TextCase& item : cases) {
    for (const std::size_t block_bytes : {0, 3, 17}) {
      if (block_bytes == 0 || !HasFailure()) check(item, block_bytes);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Import, TextCases,
                         testing::Values("layout", "rows", "totals", "numbers", "times", "words", "json",
                                         "other_files", "lookalikes", "measurements", "logs"),
                         [](const auto& info) { return std::string(info.param); });

}  // namespace
}  // namespace clscope::test
