// Other people's files, as they saved them. The expected figures are DuckDB's, or come with the files.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "engine/system/files/mapped_file.h"
#include "tests/support/imported.h"
#include "tests/support/places.h"

namespace clscope::test {
namespace {

using testing::HasSubstr;

class PublicFiles : public testing::Test {
 protected:
  void SetUp() override {
    if (!public_data()) GTEST_SKIP() << "CLSCOPE_TEST_DATA is not set";
  }

  static ImportedTable load(const std::string& name, const Settings& settings = {}) {
    return import_table({*public_data() / "tables" / name}, options_of(settings));
  }

  // "rows: type, NULLs, least, greatest"
  static std::string facts(const ImportedTable& imported, const std::string& name) {
    const Table& table = *imported.table;
    const std::size_t i = std::ranges::find(table.columns, name, &Column::name) - table.columns.begin();
    return std::to_string(table.rows) + ": " + std::string(type_name(table.columns.at(i).type)) + ", " +
           std::to_string(table.columns[i].nulls) + ", " + to_text(table.min(i)) + ", " +
           to_text(table.max(i));
  }
};

TEST_F(PublicFiles, TheCsvSpectrumReadsAsItsJsonSays) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*public_data() / "csv-spectrum")) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".csv") continue;
    SCOPED_TRACE(path.string());
    ++files;
    const TablePtr table = import_table({path}).table;
    const auto expected = nlohmann::json::parse(read_file(path.replace_extension(".json")));
    ASSERT_EQ(table->rows, expected.size());
    ASSERT_EQ(table->columns.size(), expected[0].size());
    for (std::size_t row = 0; row < table->rows; ++row) {
      for (std::size_t i = 0; i < table->columns.size(); ++i) {
        const Value cell = table->cell(row, i);
        EXPECT_EQ(is_null(cell) ? "" : to_text(cell),
                  expected[row].at(table->columns[i].name).get<std::string>());
      }
    }
  }
  EXPECT_GT(files, 0);
}

TEST_F(PublicFiles, AwkwardTablesHaveTheirTypes) {
  EXPECT_EQ(facts(load("AirQualityUCI.csv"), "Date"), "9357: date, 0, 2004-03-10, 2005-04-04");
  EXPECT_EQ(facts(load("earthquakes-23k.csv"), "Date"),
            "23412: timestamp, 0, 1965-01-02T00:00:00, 2016-12-30T00:00:00");
  EXPECT_THAT(facts(load("GLB.Ts+dSST.csv"), "D-N"), testing::StartsWith("140: decimal, 2,"));
  EXPECT_EQ(facts(load("zipcodes.csv"), "zip_code"), "42049: text, 0, 00501, 99950");
  const ImportedTable volcanoes = load("volcano_db.csv");
  const Dictionary& names = *volcanoes.table->columns[1].dictionary;
  EXPECT_EQ(names[names.lower_bound("Cóndor")], "Cóndor, Cerro el");
}

TEST_F(PublicFiles, AcresInSquareMilesAreNamedAndCanBeNull) {
  const std::string name = "actions_under_antiquities_act.csv";
  EXPECT_THAT(warnings_of(load(name)),
              HasSubstr("\"4,193 (water)\" (line 174). Read them as NULL: --lenient acres_affected"));
  EXPECT_THAT(facts(load(name, {{"lenient", "acres_affected"}}), "acres_affected"),
              HasSubstr("344: decimal"));
}

TEST_F(PublicFiles, CambornesUnitsAndRemarksLoadWithoutFlags) {
  const ImportedTable imported = load("cambornedata.txt");
  EXPECT_EQ(facts(imported, "yyyy"), "443: integer, 0, 1978, 2015");
  EXPECT_EQ(imported.table->columns.at(2).unit, "degC");
}

}  // namespace
}  // namespace clscope::test
