#include <gmock/gmock.h>

#include "engine/profile/profile_text.h"

namespace clscope {
namespace {

using testing::HasSubstr;

const Measurements kPeaks{{Quantity::Bandwidth, 1 << 20, 100},
                          {Quantity::Bandwidth, 1 << 30, 10},
                          {Quantity::Fp32, 0, 200},
                          {Quantity::Fp64, 0, 50},
                          {Quantity::Int32, 0, 100},
                          {Quantity::Latency, 0, 20}};

std::string verdict(const Workload& work, double milliseconds) {
  return verdict_on({{milliseconds}, work, roofline_of(work, milliseconds, kPeaks)}, {}, {});
}

TEST(Roofline, TheLongerOfTheIdealTimesIsTheBound) {
  EXPECT_THAT(verdict({8e8, 2e8, 1e8, 0, 0, 1 << 30}, 125),
              HasSubstr("Bound by memory, at 80% of the device's 10 GB/s; only moving fewer bytes"));
  EXPECT_THAT(verdict({1e6, 0, 0, 0, 0, 1'000'000}, 0.1), HasSubstr("at 10% of the device's 100 GB/s"));
  EXPECT_THAT(verdict({1e9, 0, 1e8, 0, 0, 4 << 20}, 50), HasSubstr("238 times the size of its buffers"));
  EXPECT_THAT(verdict({1e3, 0, 1e9, 0, 1e9, 1000}, 20),
              HasSubstr("arithmetic, at 25% of the device's 200 GFLOPS"));
  EXPECT_THAT(verdict({1e3, 0, 1e9, 1e9, 0, 1000}, 25), HasSubstr("80% of the device's 50 GFLOPS"));
  EXPECT_THAT(verdict({1e3, 0, 0, 0, 1e9, 1000}, 20), HasSubstr("integer arithmetic, at about 50%"));
  EXPECT_THAT(verdict({64, 64, 16, 0, 0, 128}, 0.03), HasSubstr("Bound by the launch"));
  EXPECT_THAT(verdict({8e5, 0, 0, 0, 0, 800'000}, 0.01), HasSubstr("Bound by memory"));
  EXPECT_THAT(verdict({}, 5), HasSubstr("unknown"));
}

std::string occupancy(const GroupNeeds& needs) {
  const DeviceInfo card{.compute_units = 100,
                        .properties = {{"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", "9"},
                                       {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", "0"}}};
  const auto [share, limit] = occupancy_of(card, needs).value();
  return std::to_string(std::lround(64 * share)) + " warps " + limit;
}

// A multiprocessor of 9.0 holds 64 warps, 32 groups, 65,536 registers and 228 KiB.
TEST(Occupancy, NamesWhatRunsOutFirst) {
  EXPECT_EQ(occupancy({256, 32, 0, 9999}), "64 warps ");
  EXPECT_EQ(occupancy({256, 33, 0, 9999}), "48 warps registers");
  EXPECT_EQ(occupancy({128, 32, 48 << 10, 9999}), "16 warps local memory");
  EXPECT_EQ(occupancy({32, 32, 0, 9999}), "32 warps the work-group size");
  EXPECT_EQ(occupancy({256, 32, 0, 200}), "16 warps too few work-groups");
  EXPECT_FALSE(occupancy_of({}, {256, 32, 0, 9999}));
}

TEST(CompilerOutput, EachKernelGetsItsOwnReportAndCode) {
  const char* log = R"(ptxas info    : Compiling entry function 'k2' for 'sm_90'
ptxas info    : Function properties for k2
ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 10 registers, used 0 barriers
ptxas info    : Compiling entry function 'k' for 'sm_90'
ptxas info    : Function properties for k
ptxas         .     96 bytes stack frame, 72 bytes spill stores, 80 bytes spill loads
ptxas info    : Used 255 registers, used 1 barriers, 2048 bytes smem
)";
  const AssemblerReport report = assembler_report(log, "k");
  EXPECT_EQ(std::tuple(report.registers, report.spill_bytes, report.stack_bytes), std::tuple(255U, 72U, 96U));
  EXPECT_EQ(report.local_bytes, 2048U);
  EXPECT_EQ(assembler_report(log, "k2").registers, 10U);
  EXPECT_FALSE(assembler_report(log, "other").registers);

  std::string text;
  for (const CodeLine& line :
       lines_of_ptx(".entry k2(\n)\n{\nexit;\n}\n.entry k(\n)\n{\n.loc 1 7 3\nret;\n}\n", "k"))
    text += line.text + std::to_string(line.source_line) + " ";
  EXPECT_EQ(text, ".entry k(0 )0 {0 ret;7 }7 ");
}

}  // namespace
}  // namespace clscope
