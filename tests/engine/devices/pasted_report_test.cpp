// A report as mail, chat, a web page or a log leaves it must give the devices of the clean one.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "engine/devices/report/report.h"
#include "engine/system/files/mapped_file.h"
#include "engine/text/encoding.h"
#include "engine/text/pieces.h"
#include "tests/support/places.h"

namespace clscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> devices_in(const std::string& text) {
  std::vector<std::string> devices;
  for (const ReportedDevice& device : parse_report(text, "r").devices) {
    const DeviceInfo& info = device.info;
    devices.push_back(fmt::format("{} on {}: {} units, {} MHz, {} bytes, {} GFLOPS, {} extensions", info.name,
                                  info.platform, info.compute_units.value_or(0), info.clock_mhz.value_or(0),
                                  info.memory_bytes.value_or(0), info.estimated_gflops.value_or(0),
                                  info.extensions.size()));
  }
  return devices;
}

// `prefix` has {} for the line's number.
std::string prefixed(const std::string& text, const std::string& prefix) {
  std::string result = "Why is my card slow?\n";
  int number = 0;
  for (const std::string_view line : split_at(text, "\n"))
    result += fmt::format(fmt::runtime(prefix), ++number).append(line) + '\n';
  return result;
}

void expect_same_when_pasted(const std::string& clean) {
  const std::vector<std::string> expected = devices_in(clean);
  ASSERT_FALSE(expected.empty());
  const std::string collapsed = std::regex_replace(clean, std::regex("[ \t]+"), " ");
  for (const std::string& pasted :
       {prefixed(clean, "> "), prefixed(clean, "> > "), prefixed(clean, "{}:"), prefixed(clean, "# "),
        prefixed(clean, "2025-01-20T10:00:00.{}Z \x1b[32mgpu-1\x1b[0m | "), collapsed,
        prefixed(collapsed, ">"), std::regex_replace(clean, std::regex(" "), "\u00a0"),
        encoded_like(std::regex_replace(clean, std::regex("\n"), "\r\n"), "\xff\xfe")}) {
    SCOPED_TRACE(pasted.substr(0, 200));
    EXPECT_EQ(devices_in(pasted), expected);
    EXPECT_TRUE(looks_like_report(pasted.substr(0, 16384)));
  }
}

std::string seed(const char* name) {
  return read_file(source_folder() / "tests/fuzz/seeds/device_report" / name);
}

TEST(PastedReport, GivesTheSameDevicesInEveryFormat) {
  for (const char* name : {"clinfo_plain.txt", "clinfo_raw.txt", "clinfo_amd.txt", "clinfo_list.txt",
                           "clinfo.json", "own.json", "own.md"})
    expect_same_when_pasted(seed(name));
}

TEST(PastedReport, OfARealMachineGivesTheSameDevices) {
  if (!public_data()) GTEST_SKIP() << "needs CLSCOPE_TEST_DATA";
  for (const auto& entry : std::filesystem::directory_iterator(*public_data() / "clinfo"))
    expect_same_when_pasted(read_file(entry.path()));
}

TEST(PastedReport, OfAmdsClinfoHasEachDeviceOnItsPlatform) {
  EXPECT_THAT(devices_in(seed("clinfo_amd.txt")),
              ElementsAre("gfx1030 on AMD Accelerated Parallel Processing: 30 units, 2400 MHz, 1024 bytes, "
                          "18432 GFLOPS, 2 extensions",
                          "gfx906 on AMD Accelerated Parallel Processing: 60 units, 1800 MHz, 2048 bytes, "
                          "13824 GFLOPS, 0 extensions"));
  const DeviceInfo device = parse_report(seed("clinfo_amd.txt"), "r").devices.at(0).info;
  EXPECT_EQ(device.text("CL_DEVICE_MAX_WORK_ITEM_SIZES"), "1024 512 256");
  EXPECT_EQ(device.text("CL_DEVICE_SINGLE_FP_CONFIG"), "CL_FP_DENORM | CL_FP_ROUND_TO_ZERO");
  EXPECT_EQ(device.text("CL_DEVICE_LOCAL_MEM_TYPE"), "CL_LOCAL");
  EXPECT_EQ(device.text("CL_PLATFORM_VERSION"), "OpenCL 2.1 AMD-APP (3600.0)");
}

TEST(PastedReport, ThatGrepCutDownHasEachDeviceOnceAndNoGuessedSpeed) {
  const std::string text =
      "  Device Name          Card\n  Max compute units    30\n  Max clock frequency  2400MHz\n"
      "  Device Name          Card\n  Max compute units    30\n"
      "    Device Name        Card\n    Device Name        Card\n";
  EXPECT_THAT(devices_in(text), ElementsAre("Card on : 30 units, 2400 MHz, 0 bytes, 0 GFLOPS, 0 extensions",
                                            HasSubstr("0 MHz")));
  EXPECT_THAT(parse_report(text, "r").devices[0].info.estimate_basis,
              HasSubstr("does not give the device's type"));
}

TEST(PastedReport, IsNotATableWithSuchAColumn) {
  EXPECT_FALSE(looks_like_report("Kernel,Device Name,Device Type\nadd,Card,GPU\n"));
}

}  // namespace
}  // namespace clscope::test
