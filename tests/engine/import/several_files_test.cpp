#include <gmock/gmock.h>

#include "tests/support/imported.h"
#include "tests/support/places.h"

namespace clscope::test {
namespace {

using testing::HasSubstr;

ImportedTable import_both(std::string_view first, std::string_view second) {
  const ScratchFolder folder;
  return import_table({folder.write("first", first), folder.write("second", second)});
}

TEST(SeveralFiles, EachHasItsOwnDecimalMark) {
  constexpr std::string_view kCommas = "k;v\na;1,5\nb;2,25\n";
  constexpr std::string_view kPoints = "k,v\nc,1.250\nd,2.500\n";
  EXPECT_EQ(spelled(*import_both(kCommas, kPoints).table),
            "k text: a|b|c|d; v decimal: 1.500|2.250|1.250|2.500");
  EXPECT_EQ(spelled(*import_both(kPoints, kCommas).table),
            "k text: c|d|a|b; v decimal: 1.250|2.500|1.500|2.250");
  EXPECT_EQ(spelled(*import_both("K;v\na;1,5\n", R"({"K": "b", "v": 1.250})").table),
            "K text: a|b; v decimal: 1.500|1.250");
}

TEST(SeveralFiles, EachHasItsOwnOrderOfDayAndMonth) {
  EXPECT_EQ(spelled(*import_both("d\n13/01/2024\n", "d\n01/14/2024\n").table),
            "d date: 2024-01-13|2024-01-14");
  const ImportedTable doubtful = import_both("d;n\n13/01/2024;1\n", "d,n\n01/02/2024,2\n");
  EXPECT_EQ(spelled(*doubtful.table), "d date: 2024-01-13|2024-01-02; n integer: 1|2");
  EXPECT_THAT(warnings_of(doubtful),
              testing::AllOf(HasSubstr("second"), HasSubstr("--date-order day-first")));
}

TEST(SeveralFiles, ShareAColumnsType) {
  EXPECT_EQ(spelled(*import_both("a,b\n1.50,NA\n", "a,b\nx,2\n").table), "a text: 1.50|x; b integer: NULL|2");
}

TEST(SeveralFiles, ShareAColumnsUnit) {
  EXPECT_EQ(spelled(*import_both("t,n\n2 ms,1\n", "t,n\n5 us,2\n").table),
            "t integer: 2000|5; n integer: 1|2");
  EXPECT_THAT([] { import_both("k,t\n,ms\na,2\n", "k,t\n,us\nb,5\n"); },
              testing::ThrowsMessage<ImportError>(HasSubstr("cannot be one table")));
}

TEST(SeveralFiles, MatchNamesThatDifferInCaseExactly) {
  EXPECT_EQ(spelled(*import_both("N,n\n1,2\n", "n,N\n3,4\n").table), "N integer: 1|4; n integer: 2|3");
}

TEST(SeveralFiles, EachHasItsOwnTotal) {
  EXPECT_EQ(spelled(*import_both("k,n\na,1\nb,2\nTotal,3\n", "k,n\nc,4\nd,5\nSum,9\n").table),
            "k text: a|b|c|d; n integer: 1|2|4|5");
}

}  // namespace
}  // namespace clscope::test
