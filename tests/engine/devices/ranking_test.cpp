#include "engine/devices/ranking.h"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "engine/devices/device_description.h"
#include "tests/engine/devices/scanning.h"

namespace clscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr RankMode kModes[] = {RankMode::Flops, RankMode::Memory, RankMode::Compute, RankMode::None};

// Ten units at 50 MHz, so that the estimate in GFLOPS is the number of lanes.
DeviceInfo device_with(std::vector<Property> properties) {
  properties.insert(properties.end(), {{"CL_DEVICE_TYPE", "CL_DEVICE_TYPE_GPU"},
                                       {"CL_DEVICE_MAX_COMPUTE_UNITS", "10"},
                                       {"CL_DEVICE_MAX_CLOCK_FREQUENCY", "50"}});
  return describe_device(std::move(properties));
}

double lanes_of(std::vector<Property> properties) {
  return device_with(std::move(properties)).estimated_gflops.value_or(-1);
}

TEST(Estimate, NvidiaLanesFollowTheCapability) {
  const std::array<int, 3> cases[] = {{2, 1, 32}, {3, 0, 192}, {3, 7, 192}, {5, 2, 128},
                                      {6, 0, 64}, {6, 1, 128}, {7, 0, 64},  {7, 5, 64},
                                      {8, 0, 64}, {8, 6, 128}, {9, 0, 128}, {12, 0, 128}};
  for (const auto& [major, minor, lanes] : cases) {
    EXPECT_EQ(lanes_of({{"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", std::to_string(major)},
                        {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", std::to_string(minor)}}),
              lanes)
        << major << "." << minor;
  }
}

TEST(Estimate, OnlyAmdsOwnDriverHalvesTheUnitsFromGfx10On) {
  const auto amd = [](const char* name, const char* platform) {
    return lanes_of(
        {{"CL_DEVICE_VENDOR_ID", "0x1002"}, {"CL_DEVICE_NAME", name}, {"CL_PLATFORM_NAME", platform}});
  };
  EXPECT_EQ(amd("gfx90a:sramecc+:xnack-", "AMD Accelerated Parallel Processing"), 64);
  EXPECT_EQ(amd("gfx1030", "AMD Accelerated Parallel Processing"), 128);
  EXPECT_EQ(amd("AMD Radeon RX 6800 (radeonsi, gfx1030)", "rusticl"), 64);
}

TEST(Estimate, OtherMakersHaveTheirOwnLanes) {
  EXPECT_EQ(lanes_of({{"CL_DEVICE_VENDOR_ID", "0x8086"}, {"CL_DEVICE_IP_VERSION_INTEL", "0x30dc008"}}), 8);
  EXPECT_EQ(lanes_of({{"CL_DEVICE_VENDOR_ID", "0x8086"}, {"CL_DEVICE_IP_VERSION_INTEL", "0x5004000"}}), 16);
  EXPECT_EQ(lanes_of({{"CL_DEVICE_VENDOR", "Apple"}}), 128);
  EXPECT_EQ(lanes_of({{"CL_DEVICE_NAME", "Mali-G71"}}), 12);
  EXPECT_EQ(lanes_of({{"CL_DEVICE_NAME", "Mali-G710"}}), 64);
  EXPECT_EQ(lanes_of({{"CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CPU"},
                      {"CL_DEVICE_VENDOR_ID", "0x8086"},
                      {"CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", "4"}}),
            4);
}

TEST(Estimate, IsUnknownAndLastWithoutAUsableClock) {
  for (const char* clock : {"0", "1", "fast"}) {
    const DeviceInfo device =
        device_with({{"CL_DEVICE_MAX_CLOCK_FREQUENCY", clock}, {"CL_DEVICE_GLOBAL_MEM_SIZE", "99"}});
    EXPECT_FALSE(device.estimated_gflops);
    EXPECT_TRUE(ranks_before(device_with({{"CL_DEVICE_VENDOR", "Apple"}}), device, RankMode::Flops));
  }
}

TEST(Estimate, IsUnknownWhereAReportLacksWhatWouldTellTheLanes) {
  EXPECT_EQ(lanes_of({{"CL_DEVICE_NAME", "gfx1030"}, {"CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", "1"}}), -1);
  EXPECT_EQ(lanes_of({{"CL_DEVICE_VENDOR", "NVIDIA Corporation"}}), -1);
  EXPECT_EQ(lanes_of({{"CL_DEVICE_VENDOR", "Intel"}, {"CL_DEVICE_NAME", "Intel(R) Graphics [0xe20b]"}}), -1);
  EXPECT_EQ(lanes_of({{"CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CPU"}}), -1);
  EXPECT_EQ(lanes_of({{"CL_DEVICE_VENDOR_ID", "0x1002"}, {"CL_DEVICE_NAME", "gfx1030"}}), 128);
}

// Three values for each key and an unknown one, so that ties are common.
std::vector<DeviceInfo> random_devices(std::mt19937& random) {
  std::vector<DeviceInfo> devices(12);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    devices[i].name = std::to_string(i);
    if (random() % 4 != 0) devices[i].estimated_gflops = random() % 3;
    if (random() % 4 != 0) devices[i].memory_bytes = random() % 3;
    if (random() % 4 != 0)
      devices[i].compute_version = ComputeVersion{unsigned(random() % 2), unsigned(random() % 2 * 10)};
  }
  return devices;
}

std::array<double, 4> keys_of(const DeviceInfo& device, RankMode mode) {
  const double flops = device.estimated_gflops.value_or(-1);
  const double memory = device.memory_bytes ? static_cast<double>(*device.memory_bytes) : -1;
  const double major = device.compute_version ? device.compute_version->major : -1.0;
  const double minor = device.compute_version ? device.compute_version->minor : -1.0;
  if (mode == RankMode::Flops) return {flops, memory, major, minor};
  if (mode == RankMode::Memory) return {memory, flops, major, minor};
  if (mode == RankMode::Compute) return {major, minor, flops, memory};
  return {};
}

void expect_strict_weak_order(const std::vector<DeviceInfo>& devices, RankMode mode) {
  const auto before = [&](const DeviceInfo& a, const DeviceInfo& b) { return ranks_before(a, b, mode); };
  const auto tie = [&](const DeviceInfo& a, const DeviceInfo& b) { return !before(a, b) && !before(b, a); };
  for (const DeviceInfo& a : devices) {
    for (const DeviceInfo& b : devices) {
      ASSERT_FALSE(before(a, b) && before(b, a));
      for (const DeviceInfo& c : devices) {
        ASSERT_TRUE(!(before(a, b) && before(b, c)) || before(a, c));
        ASSERT_TRUE(!(tie(a, b) && tie(b, c)) || tie(a, c));
      }
    }
  }
}

TEST(Ranking, EveryModeIsAStableStrictWeakOrderOnItsKeys) {
  std::mt19937 random(3);
  for (int round = 0; round < 60; ++round) {
    const std::vector<DeviceInfo> found = random_devices(random);
    const DeviceList list = rank_devices(found);
    for (const RankMode mode : kModes) {
      expect_strict_weak_order(found, mode);
      const std::vector<std::size_t> order = ranked_order(list, mode);
      ASSERT_EQ(order.size(), found.size());
      for (std::size_t i = 1; i < order.size(); ++i) {
        const DeviceInfo& first = list.devices[order[i - 1]];
        const DeviceInfo& second = list.devices[order[i]];
        ASSERT_GE(keys_of(first, mode), keys_of(second, mode));
        ASSERT_TRUE(keys_of(first, mode) != keys_of(second, mode) ||
                    std::stoi(first.name) < std::stoi(second.name));
      }
    }
  }
}

DeviceList machine() {
  const auto device = [](const char* id, const char* name, DeviceType type, const char* unusable = "") {
    return DeviceInfo{.id = id,
                      .name = name,
                      .platform = "Platform of " + std::string(id),
                      .type = type,
                      .unusable = unusable};
  };
  return {{device("sim", "Simulator", DeviceType::Simulator), device("cpu0", "Big CPU", DeviceType::Cpu),
           device("dead", "Dead GPU", DeviceType::Gpu, "it has no compiler"),
           device("a", "RTX 4090", DeviceType::Gpu), device("b", "RTX 4090", DeviceType::Gpu)}};
}

std::vector<std::string> chosen_ids(const std::vector<std::string>& texts) {
  std::vector<std::string> ids;
  for (const DeviceInfo& device : choose_devices(machine(), texts)) ids.push_back(device.id);
  return ids;
}

TEST(Choice, TakesATypeAPositionANameOrAnId) {
  EXPECT_THAT(chosen_ids({}), ElementsAre("a"));
  EXPECT_THAT(chosen_ids({"CPU", "5", "1"}), ElementsAre("cpu0", "b", "sim"));
  EXPECT_THAT(chosen_ids({"4090", "rtx"}), ElementsAre("a", "b"));
  EXPECT_THAT(chosen_ids({"gpu", "gpu"}), ElementsAre("a", "b"));
  EXPECT_THAT(chosen_ids({"b", "of cpu0"}), ElementsAre("b", "cpu0"));
}

TEST(Choice, SaysWhyNoDeviceFits) {
  EXPECT_THAT(failure_of([] { chosen_ids({"radeon"}); }),
              testing::AllOf(HasSubstr("\"radeon\""), HasSubstr("2  Big CPU")));
  EXPECT_THAT(failure_of([] { chosen_ids({"9"}); }), HasSubstr("No device matches"));
  EXPECT_THAT(failure_of([] { chosen_ids({"3"}); }), HasSubstr("no compiler"));
  EXPECT_THAT(failure_of([] { chosen_ids({"cpu", "cpu"}); }), HasSubstr("chosen already"));
  EXPECT_THAT(failure_of([] { choose_devices({{machine().devices[0]}}, {}); }), HasSubstr("simulator"));
}

}  // namespace
}  // namespace clscope::test
