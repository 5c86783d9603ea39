#include "engine/workbench/results/printed_text.h"

#include <gtest/gtest.h>

namespace clscope {
namespace {

std::string chosen(std::string_view printed, std::string_view filter, LineOrder order) {
  PrintedText text;
  for (const char& letter : printed) text.append({&letter, 1});
  const PrintedLines lines = text.choose(filter, order);
  std::string joined;
  for (std::size_t index = 0; index < lines.chosen.size(); ++index) joined.append(lines[index]) += '|';
  return joined;
}

TEST(PrintedText, FiltersWhateverTheCaseAndKeepsEmptyAndUnfinishedLines) {
  EXPECT_EQ(chosen("a NaN\n\nb 1\nc nan", "", LineOrder::AsPrinted), "a NaN||b 1|c nan|");
  EXPECT_EQ(chosen("a NaN\n\nb 1\nc nan", "NAN", LineOrder::AsPrinted), "a NaN|c nan|");
}

TEST(PrintedText, SortingByTheFirstNumberKeepsEachWorkItemsOwnOrder) {
  EXPECT_EQ(chosen("item 10: 9\nenter 2: 5\nitem 10: 1\nstart\nbye 2: 4\n", "", LineOrder::FirstNumber),
            "start|enter 2: 5|bye 2: 4|item 10: 9|item 10: 1|");
}

TEST(PrintedText, SortingByTextComparesNumbersByValue) {
  EXPECT_EQ(chosen("v=0.5\nv=-2\nv=1e+02\nv=0.25\nv=-10\nv=9\nv=\n", "", LineOrder::Text),
            "v=|v=-10|v=-2|v=0.25|v=0.5|v=9|v=1e+02|");
  EXPECT_EQ(chosen("item-10 1\nitem-9 10\nitem-9 2\n", "", LineOrder::Text), "item-9 2|item-9 10|item-10 1|");
}

TEST(PrintedText, BeyondItsLimitItKeepsWholeLinesAndCountsTheRest) {
  PrintedText text;
  const std::string line = std::string(999, 'x') + '\n';
  for (int count = 0; count < 20'000; ++count) text.append(line);
  const PrintedLines lines = text.choose("", LineOrder::AsPrinted);
  EXPECT_EQ(lines.printed, 20'000U);
  EXPECT_EQ(lines.kept, 16'777U);
  EXPECT_EQ(lines[16'776].size(), 999U);
}

}  // namespace
}  // namespace clscope
