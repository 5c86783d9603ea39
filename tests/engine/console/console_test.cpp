#include "engine/console/console.h"

#include <gmock/gmock.h>

#include <unistd.h>

#include <cstdio>
#include <latch>
#include <thread>

#include "engine/console/source_location.h"
#include "engine/system/process/standard_output.h"

namespace clscope {
namespace {

using testing::ElementsAre;

std::vector<std::string> lines_of(const Console& console) {
  std::vector<std::string> lines;
  for (const LinePtr& line : console.read().lines) {
    lines.push_back(std::string(kind_name(line->kind)) + "|" + line->device + "|" + line->kernel + "|" +
                    line->text);
  }
  return lines;
}

TEST(Console, JoinsPiecesIntoLinesDeviceByDevice) {
  Console console;
  console.printing_starts("A", "first");
  console.printing_starts("B", "second");
  console.printed("A", "he");
  console.printed("B", "other\n");
  console.write(LineKind::Build, "A", "routine", "a log\n\nof three lines");
  console.printed("A", "llo\n\nno line end");
  console.printing_ended("A");
  EXPECT_THAT(lines_of(console),
              ElementsAre("printf|B|second|other", "build|A|routine|a log", "build|A|routine|",
                          "build|A|routine|of three lines", "printf|A|first|hello", "printf|A|first|",
                          "printf|A|first|no line end"));
  EXPECT_EQ(console.text(LineKind::Printf), "other\nhello\n\nno line end");
}

TEST(Console, CutsAnEndlessLineBetweenCharactersAndLosesNothing) {
  Console console;
  std::string text;
  while (text.size() < 5 * Console::kLongestLine) text += "€";
  console.printed("A", text + "\n");
  for (const LinePtr& line : console.read().lines) {
    EXPECT_LE(line->text.size(), Console::kLongestLine);
    EXPECT_EQ(line->text.size() % 3, 0);
  }
  EXPECT_EQ(console.text(LineKind::Printf), text + "\n");
}

TEST(Console, DropsAndCountsTheOldestLinesButListenersSeeThemAll) {
  Console console(10000);
  int heard = 0;
  const int listener = console.add_listener([&](const ConsoleLine&) { ++heard; });
  for (int line = 0; line < 1000; ++line) console.write(LineKind::Driver, "", "", std::to_string(line));
  const Console::Batch batch = console.read();
  EXPECT_LE(console.memory_bytes(), 10000);
  EXPECT_EQ(batch.dropped + batch.lines.size(), 1000);
  EXPECT_EQ(batch.lines.front()->text, std::to_string(batch.dropped));
  EXPECT_EQ(console.read(998, 1).lines.at(0)->text, "998");

  console.remove_listener(listener);
  console.clear();
  console.write(LineKind::Driver, "", "", "new");
  EXPECT_EQ(heard, 1000);
  EXPECT_EQ(console.read().dropped, 0);
  EXPECT_THAT(lines_of(console), ElementsAre("driver|||new"));
}

TEST(Console, TakesOverStandardOutputAndLeavesTheResultsAlone) {
  testing::internal::CaptureStdout();
  std::vector<std::string> lines;
  {
    Console console;
    console.capture_standard_output();
    std::printf("a driver's banner\n");
    console.printing_starts("A", "kernel");
    std::printf("still in the C library's buffer");
    write_standard_output("{\"json\": ");
    console.printing_ended("A");
    lines = lines_of(console);
  }
  write_standard_output("1}");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "{\"json\": 1}");
  EXPECT_THAT(lines,
              ElementsAre("driver|||a driver's banner", "printf|A|kernel|still in the C library's buffer"));
}

TEST(Console, LongWritesOfSeveralDriverThreadsAreNotTorn) {
  constexpr int kThreads = 4;
  constexpr int kLines = 5000;
  Console console;
  {
    const StandardOutputCapture capture(
        [&](std::string_view text) { console.stream(LineKind::Driver, "", "", text); });
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < kThreads; ++thread) {
      threads.emplace_back([thread] {
        std::string text;
        for (int line = 0; line < kLines; ++line)
          text += std::string(100, static_cast<char>('a' + thread)) + "\n";
        EXPECT_EQ(write(STDOUT_FILENO, text.data(), text.size()), text.size());
      });
    }
  }
  EXPECT_EQ(console.read().lines.size(), kThreads * kLines);
  for (const LinePtr& line : console.read().lines) ASSERT_EQ(line->text, std::string(100, line->text[0]));
}

TEST(SourceLocations, AreReadInEachDriversSpelling) {
  const std::vector<std::pair<const char*, std::optional<SourceLocation>>> cases{
      {"error: /home/u/.cache/pocl/kcache/tempfile_Ab12.cl:3:5: use of undeclared identifier", {{"", 3, 5}}},
      {"warning: /tmp/tempfile_x.cl:9:2 <Spelling=<command line>:1:9>: unused", {{"", 9, 2}}},
      {"<kernel>:12:1: error: expected ';'", {{"", 12, 1}}},
      {"input.cl:7:20: warning: unused", {{"", 7, 20}}},
      {"1:4:9: error: unknown type", {{"", 4, 9}}},
      {"error: /my kernels/a:b.h:2:1: unknown type", {{"/my kernels/a:b.h", 2, 1}}},
      {"In file included from input.cl:2:", {{"", 2, 0}}},
      {"  int x = c ? a:1:2;", std::nullopt},
      {"1 error generated.", std::nullopt}};
  for (const auto& [line, expected] : cases) EXPECT_EQ(find_source_location(line), expected) << line;
}

TEST(Console, AReaderGetsItsTurnInTheMiddleOfAFlood) {
  constexpr std::uint64_t kLines = 100'000;
  std::string flood;
  for (std::uint64_t line = 0; line < kLines; ++line) flood += std::to_string(line) + '\n';
  Console console;
  std::latch begun(1);
  console.add_listener([&](const ConsoleLine& line) {
    if (line.number != 0) return;
    begun.count_down();
    std::this_thread::sleep_for(std::chrono::milliseconds(500));  // until the reader waits
  });
  std::jthread writer([&] { console.stream(LineKind::Printf, "device", "kernel", flood); });
  begun.wait();
  EXPECT_LT(console.read(0, 0).end, kLines / 10);
  writer.join();
  EXPECT_TRUE(console.text(LineKind::Printf) == flood);
}

}  // namespace
}  // namespace clscope
