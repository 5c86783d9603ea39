#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>
#include <random>
#include <set>
#include <thread>

#include "engine/import/limits.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/memory/free_memory.h"
#include "tests/support/imported.h"
#include "tests/support/places.h"

namespace clscope::test {
namespace {

using testing::HasSubstr;

std::string integers_but_for(const std::string& odd_one) {
  std::string text = "n,copy\n";
  for (int row = 1; row <= 600'000; ++row)
    text += (row == 500'000 ? odd_one : std::to_string(row)) + ',' + std::to_string(row) + '\n';
  return text;
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

TEST(LargeFiles, ALateDecimalMakesTheColumnDecimal) {
  const TablePtr table = import_bytes(integers_but_for("0.25")).table;
  EXPECT_EQ(table->rows, 600'000U);
  EXPECT_EQ(to_text(table->cell(0, 0)), "1.00");
  EXPECT_EQ(to_text(table->cell(499'999, 0)), "0.25");
  EXPECT_EQ(to_text(table->max(0)), "600000.00");
}

TEST(LargeFiles, ALateWordMakesTheColumnTextAndIsNamed) {
  const ImportedTable imported = import_bytes(integers_but_for("oops"));
  EXPECT_THAT(warnings_of(imported), HasSubstr("\"oops\" (line 500001) is not a number"));
  ASSERT_EQ(imported.table->columns[0].type, Type::Text);
  for (std::uint64_t row = 0; row < 600'000; row += 997)
    EXPECT_EQ(to_text(imported.table->cell(row, 0)), std::to_string(row + 1));
  EXPECT_EQ(to_text(imported.table->cell(499'999, 0)), "oops");
}

TEST(LargeFiles, TheEncodingIsToldFromTheFirstLetterThatDependsOnIt) {
  const ImportedTable imported = import_bytes(integers_but_for("caf\xe9"));
  EXPECT_EQ(to_text(imported.table->cell(499'999, 0)), "café");
  EXPECT_EQ(imported.report.detected.encoding, "windows-1252");
  EXPECT_THAT(outcome_of("é" + integers_but_for("caf\xe9")), HasSubstr("Line 500001 of"));
}

TEST(LargeFiles, ALateStrayQuoteIsRefused) {
  EXPECT_THAT(outcome_of(integers_but_for("1,\"a\n2,b\"\n3")), HasSubstr("would take in the rows below it"));
}

TEST(LargeFiles, AnObjectWithNewKeysInEachRowMakesNoColumns) {
  std::string text;
  for (int row = 0; row < 20'000; ++row) text += "{\"n\":1,\"words\":{\"w" + std::to_string(row) + "\":1}}\n";
  const ImportedTable imported = import_bytes(text);
  EXPECT_EQ(imported.table->columns.size(), 1U);
  EXPECT_THAT(warnings_of(imported), HasSubstr("Column \"words\" is nested"));
}

TEST(LargeFiles, TheFirstOfSeveralFaultsIsNamed) {
  EXPECT_THAT(outcome_of(integers_but_for("1,2") + "3\n"), HasSubstr("Line 500001 of"));
}

TEST(LargeFiles, ManyTextsAreSortedByTheirBytes) {
  std::mt19937 random(5);
  std::set<std::string> distinct;
  std::vector<std::string> texts;
  std::string file = "text,n\n";
  for (int row = 0; row < 150'000; ++row) {
    std::string text = row % 3 == 0 ? "a start that many share " : "x";
    for (std::size_t i = random() % 16; i > 0; --i) text += std::array{"a", "b", "é", "z"}[random() % 4];
    file += '"' + text + "\",1\n";
    distinct.insert(texts.emplace_back(text));
  }
  const TablePtr table = import_bytes(file).table;
  const Dictionary& dictionary = *table->columns[0].dictionary;
  ASSERT_EQ(dictionary.size(), distinct.size());
  std::size_t code = 0;
  for (const std::string& text : distinct) ASSERT_EQ(dictionary[code++], text);
  for (std::size_t row = 0; row < texts.size(); row += 101)
    EXPECT_EQ(to_text(table->cell(row, 0)), texts[row]);
}

TEST(LargeFiles, TextsThatRepeatOnlyAfterManyRowsShareTheirCodes) {
  constexpr int kDistinct = 300'000;
  std::string file = "key,n\n";
  for (int row = 0; row < kDistinct + 100'000; ++row)
    file += "key " + std::to_string(row % kDistinct) + ",1\n";
  const TablePtr table = import_bytes(file + std::string(300, 'z') + ",1\n").table;
  EXPECT_EQ(table->columns[0].dictionary->size(), kDistinct + 1U);
  for (int row = 0; row < kDistinct + 100'000; row += 499)
    EXPECT_EQ(to_text(table->cell(row, 0)), "key " + std::to_string(row % kDistinct));
  EXPECT_EQ(to_text(table->max(0)), std::string(300, 'z'));
}

TEST(Limits, ColumnsAreLimited) {
  const auto table_of = [](std::size_t columns) { return repeated("1,", columns - 1) + "2\n"; };
  EXPECT_EQ(import_bytes(table_of(kMaxColumns)).table->columns.size(), kMaxColumns);
  EXPECT_THAT(outcome_of(table_of(kMaxColumns + 1)), HasSubstr("limit of 16384 columns"));
  std::string keys;
  for (std::size_t i = 0; i <= kMaxColumns; ++i) keys += "{\"k" + std::to_string(i) + "\":1}\n";
  EXPECT_THAT(outcome_of(keys), HasSubstr("limit of 16384 columns"));
}

TEST(Limits, CellsAndRowsAreLimited) {
  EXPECT_THAT(outcome_of(std::string(kMaxSampleBytes, ',') + "x\n"), HasSubstr("4 MiB for a first line"));
  EXPECT_EQ(import_bytes("n,a\n1," + std::string(kMaxCellBytes, 'x')).table->columns[1].dictionary->size(),
            1U);
  EXPECT_THAT(outcome_of("n,a\n1," + std::string(kMaxCellBytes + 1, 'x')), HasSubstr("Cell 2 on line 2"));
  EXPECT_THAT(outcome_of("n,a\n1,x\n2,\"" + std::string(kMaxRowBytes + 1, 'x')), HasSubstr("row at line 3"));
}

TEST(Limits, NestingIsLimited) {
  const auto nested = [](std::size_t depth) {
    return "{\"a\":1,\"b\":" + repeated("[", depth) + repeated("]", depth) + "}";
  };
  EXPECT_EQ(outcome_of(nested(kMaxNesting - 1)), "a integer: 1");
  EXPECT_THAT(outcome_of(nested(1'000'000)), HasSubstr("limit of 256 levels"));
}

TEST(Limits, MoreMemoryThanThereIsIsRefused) {
  EXPECT_NO_THROW(require_memory(32 << 20));
  EXPECT_THAT([] { require_memory(std::uint64_t{1} << 50); },
              testing::ThrowsMessage<Error>(HasSubstr("are available")));
}

TEST(Inputs, AMissingFileAndAFolderAreNamed) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { import_table({folder.path() / "no.csv"}); },
              testing::ThrowsMessage<ImportError>(HasSubstr("no.csv: No such file")));
  EXPECT_THAT([&] { import_table({folder.path()}); },
              testing::ThrowsMessage<ImportError>(HasSubstr("is a folder")));
}

TEST(Inputs, APipeIsReadEvenWhereTwoPassesAreNeeded) {
  const ScratchFolder folder;
  const std::filesystem::path pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::jthread writer([&] { std::ofstream(pipe) << "a,b\n1,2\n3,4\n00501,6\n"; });
  EXPECT_EQ(spelled(*import_table({pipe}, {.block_bytes = 4}).table), "a text: 1|3|00501; b integer: 2|4|6");
}

TEST(Inputs, FilesAreMatchedByColumnName) {
  const ScratchFolder folder;
  const auto first = folder.write("first.csv", "a,b\n1,2\n");
  EXPECT_EQ(spelled(*import_table({first, folder.write("turned.csv", "B;A\n3;4.5\n")}).table),
            "a decimal: 1.0|4.5; b integer: 2|3");
  const std::vector<std::filesystem::path> unlike{first, folder.write("other.csv", "a,c\n3,4\n")};
  EXPECT_THAT([&] { import_table(unlike); },
              testing::ThrowsMessage<ImportError>(HasSubstr("other.csv has no column \"b\"")));
  EXPECT_EQ(read_file(first), "a,b\n1,2\n");
}

TEST(Inputs, LoadingReportsProgressAndCanBeCancelled) {
  const ScratchFolder folder;
  const auto file = folder.write("t.csv", "a,b\n" + repeated("1,2\n", 1'000));
  double furthest = 0;
  const Progress progress([&](std::string_view /*stage*/, double fraction) {
    furthest = fraction;
    progress.cancel();
  });
  EXPECT_THROW(import_table({file}, {.block_bytes = 64}, progress), Cancelled);
  EXPECT_GT(furthest, 0);
}

TEST(Inputs, AFileThatChangesWhileItIsReadIsRefused) {
  const ScratchFolder folder;
  const auto file = folder.write("t.csv", "a,b\n1,2\n");
  const Progress appending([&](std::string_view, double) { std::ofstream(file, std::ios::app) << "3,4\n"; });
  EXPECT_THAT([&] { import_table({file}, {}, appending); },
              testing::ThrowsMessage<ImportError>(HasSubstr("changed while")));
}

TEST(Settings, ComeBackFromTheirText) {
  const ImportOptions options = options_of({{"separator", "\\t"},
                                            {"header-line", "none"},
                                            {"type", "a=b=Date"},
                                            {"null", "-"},
                                            {"decimal", ","},
                                            {"encoding", "UTF-16LE"},
                                            {"quote", "none"},
                                            {"quote", "auto"}});
  EXPECT_EQ(options.separator, '\t');
  EXPECT_EQ(options.types.at("a=b"), Type::Date);
  EXPECT_FALSE(options.quote);
  EXPECT_EQ(options_of(settings_of(options)), options);
  EXPECT_THROW(options_of({{"header-line", "-1"}}), Error);
  EXPECT_THROW(options_of({{"colour", "red"}}), Error);
  EXPECT_EQ(flag_text({"lenient", "it's"}), "--lenient 'it'\\''s'");
  EXPECT_EQ(table_name_of("/data/trips.csv.gz"), "trips");
}

}  // namespace
}  // namespace clscope::test
