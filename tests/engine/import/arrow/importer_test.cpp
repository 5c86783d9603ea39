#include <gmock/gmock.h>

#include <cstdlib>

#include "engine/system/files/mapped_file.h"
#include "tests/support/imported.h"
#include "tests/support/places.h"

namespace clscope::test {
namespace {

using testing::HasSubstr;

const std::filesystem::path kFiles = source_folder() / "tests/engine/import/arrow/files";

class ArrowImporter : public testing::Test {
 protected:
  void SetUp() override {
    const std::filesystem::path importer = build_folder() / "bin/clscope-arrow";
    ASSERT_TRUE(exists(importer) || std::getenv("CLSCOPE_REQUIRE_ARROW") == nullptr)
        << "the Arrow importer was not built";
    if (!exists(importer)) GTEST_SKIP() << "the Arrow importer was not built";
    setenv("CLSCOPE_ARROW_IMPORTER", importer.c_str(), 1);
  }
};

// As write_files.py has it.
constexpr std::string_view kEveryType =
    "i8 integer: -128|NULL|127; point.x integer: 1|NULL|3; point.y integer: 2|NULL|4; u64 integer: "
    "0|NULL|18446744073709551615; f16 float: 1.5|NULL|-2.0; "
    "f64 float: 0.1|NULL|NaN; flag boolean: true|NULL|false; price decimal: -1.25|NULL|3.00; "
    "wide decimal: 123.45|NULL|-0.50; id integer: 98765432109876543211|NULL|7; day date: "
    "1969-12-31|NULL|2024-02-29; "
    "time timestamp: 1969-12-31T23:59:59.999|NULL|2024-02-29T12:00:00; clock text: "
    "09:30:00.25|NULL|00:00:00; "
    "name text: café|NULL|; kind text: b|NULL|a; bytes text: 0xff00|NULL|ok; nothing text: NULL|NULL|NULL";

TEST_F(ArrowImporter, EveryTypeReadsTheSameFromEachFormat) {
  for (const char* name : {"types.parquet", "types.arrow", "types.arrows", "types.parquet.gz"}) {
    const ImportedTable imported = import_table({kFiles / name});
    EXPECT_EQ(spelled(*imported.table), kEveryType) << name;
    EXPECT_THAT(warnings_of(imported), HasSubstr("Column \"list\" is nested"));
  }
}

TEST_F(ArrowImporter, SeveralFilesAreOneTableAndATypeCanBeChanged) {
  const TablePtr table =
      import_table({kFiles / "types.parquet", kFiles / "types.parquet"}, options_of({{"type", "i8=float"}}))
          .table;
  EXPECT_THAT(spelled(*table), testing::StartsWith("i8 float: -128.0|NULL|127.0|-128.0|NULL|127.0; point.x"));
}

TEST_F(ArrowImporter, DurationsTakeTheFinestUnitOfTheirFiles) {
  const ImportedTable imported = import_table({kFiles / "seconds.parquet", kFiles / "milliseconds.parquet"});
  EXPECT_EQ(spelled(*imported.table), "v integer: 2000|500");
  EXPECT_THAT(warnings_of(imported), HasSubstr("whole milliseconds"));
}

TEST_F(ArrowImporter, KeepsTheSignOfZeroAndJoinsAccentsAsTextFilesDo) {
  EXPECT_EQ(spelled(*import_table({kFiles / "zeros.parquet"}).table), "v float: -0.0|NULL|0.0");
  EXPECT_EQ(spelled(*import_table({kFiles / "accents.parquet"}).table), "v text: caf\u00e9");
}

TEST_F(ArrowImporter, JoinedStreamsAreAllReadAndJoinedFilesAreRefused) {
  const auto twice = [](const char* name) { return read_file(kFiles / name) + read_file(kFiles / name); };
  EXPECT_THAT(outcome_of(twice("types.arrows")), HasSubstr("i8 integer: -128|NULL|127|-128|NULL|127;"));
  for (const char* name : {"types.arrow", "types.parquet"})
    EXPECT_THAT(outcome_of(twice(name)), HasSubstr("several files joined"));
}

TEST_F(ArrowImporter, ADamagedFileIsRefused) {
  const ScratchFolder folder;
  for (const char* name : {"types.parquet", "types.arrow", "types.arrows"}) {
    const std::filesystem::path cut = folder.path() / name;
    copy_file(kFiles / name, cut);
    resize_file(cut, file_size(cut) - 99);
    EXPECT_THAT([&] { import_table({cut}); },
                testing::ThrowsMessage<ImportError>(HasSubstr("cannot be read as")));
  }
}

TEST_F(ArrowImporter, ApachesTestFilesRead) {
  if (!public_data()) GTEST_SKIP() << "CLSCOPE_TEST_DATA is not set";
  const auto load = [](const std::string& name) {
    return import_table({*public_data() / "parquet" / name}).table;
  };
  EXPECT_EQ(spelled(*load("delta_binary_packed.parquet")), spelled(*load("delta_binary_packed_expect.csv")));
  for (const std::string kind : {"int32", "int64", "fixed_length"}) {
    EXPECT_THAT(spelled(*load(kind + "_decimal.parquet")),
                testing::StartsWith("value decimal: 1.00|2.00|3.00|"));
  }
  EXPECT_THAT(spelled(*load("alltypes_plain.parquet")),
              HasSubstr("timestamp_col timestamp: 2009-03-01T00:00:00|2009-03-01T00:01:00|"));
  EXPECT_EQ(spelled(*load("nan_in_stats.parquet")), "x float: 1.0|NaN");
  EXPECT_EQ(load("int32_with_null_pages.parquet")->columns[0].nulls, 275U);
}

TEST(NoArrowImporter, TheErrorSaysHowToGetIt) {
  setenv("CLSCOPE_ARROW_IMPORTER", "/nonexistent", 1);
  EXPECT_THAT([] { import_table({kFiles / "types.parquet"}); },
              testing::ThrowsMessage<ImportError>(HasSubstr("./dev build")));
}

}  // namespace
}  // namespace clscope::test
