#include <gtest/gtest.h>

#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

TEST(Units, ShowThreeDigitsAndMoveToTheNextUnitWhenTheyRoundUpToIt) {
  EXPECT_EQ(format_bytes(0), "0 B");
  EXPECT_EQ(format_bytes(1023), "1023 B");
  EXPECT_EQ(format_bytes(1536), "1.5 KiB");
  EXPECT_EQ(format_bytes((1 << 20) - 1), "1 MiB");
  EXPECT_EQ(format_bytes(UINT64_MAX), "16 EiB");
  EXPECT_EQ(format_milliseconds(0.00085), "850 ns");
  EXPECT_EQ(format_milliseconds(0.0415), "41.5 µs");
  EXPECT_EQ(format_milliseconds(100), "100 ms");
  EXPECT_EQ(format_milliseconds(999.7), "1 s");
  EXPECT_EQ(format_milliseconds(125'000), "2 min 5 s");
  EXPECT_EQ(format_rate(2.4e10, "B/s"), "24 GB/s");
}

TEST(Units, GroupThousandsAndCountOneWithoutAPlural) {
  EXPECT_EQ(format_count(999), "999");
  EXPECT_EQ(format_count(1'000'000), "1,000,000");
  EXPECT_EQ(format_count(1, "row"), "1 row");
  EXPECT_EQ(format_count(0, "row"), "0 rows");
}

TEST(Units, NeverRoundAShareToNoneOrAll) {
  EXPECT_EQ(format_share(0), "0%");
  EXPECT_EQ(format_share(1e-9), "<0.01%");
  EXPECT_EQ(format_share(0.014), "1.4%");
  EXPECT_EQ(format_share(0.99999), ">99.9%");
  EXPECT_EQ(format_share(1), "100%");
}

TEST(Utf8, ReplacesCutOverlongAndSurrogateSequences) {
  EXPECT_EQ(valid_utf8("é€😀\uFFFD"), "é€😀\uFFFD");
  EXPECT_EQ(valid_utf8("a\xE2\x82"), "a\uFFFD\uFFFD");
  EXPECT_EQ(valid_utf8("\xC0\xAF"), "\uFFFD\uFFFD");
  EXPECT_EQ(valid_utf8("\xED\xA0\x80"), "\uFFFD\uFFFD\uFFFD");
}

TEST(Utf8, SpellsOutWhatATerminalWouldActOn) {
  EXPECT_EQ(printable("\x1b[2J\xFF\tok\n"), "\\x1B[2J\\xFF\tok\n");
  EXPECT_EQ(printable("\xC2\x9B"), "\\xC2\\x9B");
  EXPECT_EQ(printable_line("a\tb\n"), "a\\tb\\n");
  EXPECT_EQ(display_width("日本e\u0301"), 5);
}

}  // namespace
}  // namespace clscope
