#include "engine/devices/report/report.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "engine/devices/properties/property_table.h"
#include "engine/devices/report/property_sheet.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/programs/shared_library.h"
#include "tests/engine/devices/scanning.h"

namespace clscope::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string fixture(const char* name) {
  return read_file(source_folder() / "tests/engine/devices/fixtures" / name);
}

// clinfo 3.0.25 garbles the bits of float atomics, has no name for one bit of command buffers, and lists the
// failure of a query that drivers need not answer.
bool clinfo_differs_on(std::string_view name) {
  return name.ends_with("_FP_ATOMIC_CAPABILITIES_EXT") ||
         name == "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR" ||
         name.ends_with("_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR");
}

// Gives how many values it compared. Those that change by themselves, such as free memory, are left out.
int expect_values_of_clinfo(const std::string& raw_output, const DeviceList& list) {
  std::istringstream lines(raw_output);
  const DeviceInfo* device = nullptr;
  int compared = 0;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line.substr(line.find(']') + 1));
    std::string name;
    std::string value;
    std::getline(words >> name >> std::ws, value);
    value.erase(value.find_last_not_of(' ') + 1);
    if (name == "CL_DEVICE_NAME") {
      const auto found = std::ranges::find(list.devices, value, &DeviceInfo::name);
      device = found == list.devices.end() ? nullptr : &*found;
      EXPECT_NE(device, nullptr) << value;
    }
    if (device == nullptr || !name.starts_with("CL_DEVICE_") || name == "CL_DEVICE_GLOBAL_MEM_SIZE") continue;
    if (clinfo_differs_on(name)) continue;
    const Property* ours = device->property(name);
    EXPECT_TRUE(ours != nullptr && (value.starts_with('<') ? ours->failed : ours->value == value))
        << device->name << ": " << name << " is " << value << ", not "
        << (ours != nullptr ? ours->value : "missing");
    ++compared;
  }
  return compared;
}

TEST(Clinfo, PrintsNoValueThatIsMissingOrDifferentOnRealDrivers) {
  const std::string oclgrind = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
  if (!find_on_path("clinfo") || !find_shared_library("libRusticlOpenCL.so.1") ||
      !find_shared_library(oclgrind)) {
    GTEST_SKIP() << "needs clinfo, rusticl and Oclgrind";
  }
  const ScopedVariable enable("RUSTICL_ENABLE", "llvmpipe");
  const TestDrivers drivers;
  drivers.add_pocl();
  drivers.add_library("rusticl", "libRusticlOpenCL.so.1");
  drivers.add_library("oclgrind", oclgrind);
  const DeviceList list = scan(drivers);
  ASSERT_EQ(list.devices.size(), 3U);
  EXPECT_EQ(list.devices.back().type, DeviceType::Simulator);
  EXPECT_TRUE(std::ranges::all_of(list.devices, &DeviceInfo::usable));
  EXPECT_GT(expect_values_of_clinfo(output_of("clinfo --raw", drivers), list), 250);
}

// Every property of the table that the report holds must be the device's own. Gives how many there were.
std::size_t expect_same_device(const std::string& report_text, const DeviceInfo& live) {
  const DeviceReport report = parse_report("libfoo: a stray {line}\n" + report_text + "\nbye }\n", "x");
  EXPECT_TRUE(looks_like_report(report_text.substr(0, 16384)));
  if (report.devices.size() != 1) return 0;
  std::size_t known = 0;
  for (const Property& property : report.devices[0].info.properties) {
    if (find_property_spec(property.name) == nullptr || property.name == "CL_DEVICE_P2P_DEVICES_AMD" ||
        clinfo_differs_on(property.name))
      continue;
    EXPECT_THAT(live.properties, Contains(property));
    ++known;
  }
  return known;
}

TEST(Clinfo, AgreesOnEveryVendorsAttributesInAllThreeOfItsFormats) {
  if (!find_on_path("clinfo")) GTEST_SKIP() << "needs clinfo";
  const TestDrivers drivers;
  drivers.add_example("every_extension");
  const DeviceList list = scan(drivers);
  ASSERT_EQ(list.devices.size(), 1U);
  const std::string raw = output_of("clinfo --raw", drivers);
  EXPECT_GT(expect_values_of_clinfo(raw, list), 170);
  EXPECT_GT(expect_same_device(raw, list.devices[0]), 180U);
  EXPECT_GT(expect_same_device(output_of("clinfo --json", drivers), list.devices[0]), 180U);
  EXPECT_GT(expect_same_device(output_of("clinfo", drivers), list.devices[0]), 140U);
}

TEST(Clinfo, RealReportsGiveTheMakersPublishedPeaks) {
  const auto data = public_data();
  if (!data) GTEST_SKIP() << "needs CLSCOPE_TEST_DATA";
  const std::tuple<const char*, const char*, const char*, double> cases[] = {
      {"apple-m1.txt", "Apple M1", "1.2", 2048},
      {"arm-mali-g610.txt", "Mali-LODX r0p0", "2.1", 512},
      {"intel-arc-b580.json", "Intel(R) Arc(TM) B580 Graphics", "3.0", 14592},
      {"intel-arc-igpu.json", "Intel(R) Arc(TM) Graphics", "3.0", 3993.6},
      {"intel-iris-6100.txt", "Intel(R) Iris Graphics 6100 BroadWell U-Processor GT3", "1.2", 768},
      {"nvidia-geforce-940m.txt", "GeForce 940M", "5.0", 752.64},
      {"nvidia-gtx-1650.txt", "NVIDIA GeForce GTX 1650", "7.5", 3194.88}};
  for (const auto& [file, name, version, gflops] : cases) {
    const DeviceReport report = load_report(*data / "clinfo" / file);
    ASSERT_EQ(report.devices.size(), std::string(file).starts_with("arm") ? 2U : 1U) << file;
    const DeviceInfo& device = report.devices[0].info;
    EXPECT_EQ(device.name, name);
    EXPECT_EQ(device.imported_from, file);
    EXPECT_EQ(device.compute_version.value_or(ComputeVersion()).text(), version);
    EXPECT_DOUBLE_EQ(device.estimated_gflops.value_or(0), gflops);
    EXPECT_TRUE(device.has_extension("cl_khr_byte_addressable_store"));
    EXPECT_EQ(parse_report(report_json(report, Identifiers::Keep), "x").devices[0].info.properties,
              device.properties);
  }
}

TEST(Report, Version1IsReadInBothFormats) {
  const DeviceReport json = parse_report(fixture("report_v1.json"), "a");
  const DeviceReport markdown = parse_report(fixture("report_v1.md"), "b");
  for (const DeviceReport& report : {json, markdown}) {
    ASSERT_EQ(report.devices.size(), 1U);
    EXPECT_EQ(report.devices[0].info.name, "Fixture | <b>GPU</b>");
    EXPECT_FALSE(report.devices[0].info.usable());
    EXPECT_NEAR(report.devices[0].info.estimated_gflops.value_or(0), 66908.2, 0.1);
    EXPECT_THAT(report.devices[0].measurements,
                ElementsAre(Figure{Quantity::Bandwidth, 1048576, 2500.5, 2400, 2600},
                            Figure{Quantity::Fp32, 0, 60000, 59000, 61000}));
    EXPECT_THAT(report.problems, ElementsAre(Problem{"broken.icd", "The driver crashed.", "Reinstall it."}));
  }
  EXPECT_EQ(json.devices[0].info.properties, markdown.devices[0].info.properties);
}

TEST(Report, KeepsEverythingButIdentifiersUnlessAsked) {
  const TestDrivers drivers;
  drivers.add_example("every_extension");
  DeviceReport report = report_of(scan(drivers));
  ASSERT_EQ(report.devices.size(), 1U);
  report.devices[0].measurements = {{Quantity::Latency, 0, 12.5, 11, 14}};
  report.problems = {{"a.icd", "Broken.", "Mend it."}, {"b.icd", "Idle.", "Nothing.", true}};
  const ScratchFolder scratch;
  for (const char* name : {"r.json", "r.md"}) {
    const std::filesystem::path file = scratch.path() / name;
    save_report(file, report);
    EXPECT_THAT(read_file(file), AllOf(Not(HasSubstr("0a0b0c0d0e0f")), Not(HasSubstr("f0e1d2c3")),
                                       Not(HasSubstr("a3a4a5a6"))));
    save_report(file, report, Identifiers::Keep);
    const DeviceReport again = load_report(file);
    EXPECT_EQ(again.devices.at(0).info.properties, report.devices[0].info.properties);
    EXPECT_EQ(again.devices.at(0).measurements, report.devices[0].measurements);
    EXPECT_EQ(again.problems, report.problems);
  }
}

TEST(Report, BadInputIsRefusedWithItsCause) {
  const auto refusal = [](const std::string& text) {
    return failure_of([&] { parse_report(text, "r.txt"); });
  };
  EXPECT_THAT(refusal(" \n"), AllOf(HasSubstr("r.txt"), HasSubstr("empty")));
  EXPECT_THAT(refusal("a,b\n1,2\n"), HasSubstr("neither"));
  EXPECT_THAT(refusal(R"({"format": "clscope-devices", "version": 2})"), HasSubstr("newer"));
  EXPECT_THAT(refusal("# clscope device report, version 2\n"), HasSubstr("newer"));
  EXPECT_THAT(refusal("stray\n{\"platforms\": [\n{\"CL_PLATFORM_NAME\": "), HasSubstr("line 3"));
  EXPECT_THAT(refusal("{\"platforms\": " + std::string(100000, '[')), HasSubstr("nested"));
  const std::string markdown = fixture("report_v1.md");
  EXPECT_THAT(refusal(markdown.substr(0, markdown.find("132") + 2)), HasSubstr("cut short"));
  EXPECT_THAT(refusal(markdown.substr(0, markdown.find("| CL_DEVICE_IMAGE"))), HasSubstr("cut short"));
  EXPECT_THAT(refusal(markdown + "| Property | Value |\n</details>\n"), HasSubstr("no properties"));
}

TEST(PropertySheet, FindsRowsByTheWordsThatPeopleUse) {
  const std::vector devices{ReportedDevice{{.properties = {{"CL_DEVICE_HALF_FP_CONFIG", "CL_FP_FMA"},
                                                           {"CL_DEVICE_MAX_NUM_SUB_GROUPS", "8"},
                                                           {"CL_DEVICE_MAX_WORK_GROUP_SIZE", "256"}}}}};
  for (const auto& [search, name] : {std::pair("fp16", "CL_DEVICE_HALF_FP_CONFIG"),
                                     {"subgroup", "CL_DEVICE_MAX_NUM_SUB_GROUPS"},
                                     {"workgroupsize", "CL_DEVICE_MAX_WORK_GROUP_SIZE"}}) {
    const std::vector<SheetRow> groups = filtered(property_sheet(devices), search, false);
    ASSERT_EQ(groups.size(), 1U) << search;
    EXPECT_THAT(groups[0].children, testing::ElementsAre(testing::Field(&SheetRow::name, name)));
  }
}

TEST(PropertySheet, ShowsHumanUnitsAndOnlyTrueDifferences) {
  EXPECT_EQ(human_value({"CL_DEVICE_LOCAL_MEM_SIZE", "49152"}), "48 KiB");
  EXPECT_EQ(human_value({"CL_DEVICE_NUMERIC_VERSION", "0x801000"}), "2.1.0");
  EXPECT_EQ(human_value({"CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_DENORM | CL_FP_FMA"}),
            "denormals, fused multiply-add");
  const auto device = [](const char* memory, const char* extensions) {
    return ReportedDevice{{.properties = {{"CL_DEVICE_NAME", "Same"},
                                          {"CL_DEVICE_GLOBAL_MEM_SIZE", memory},
                                          {"CL_DEVICE_EXTENSIONS", extensions}}}};
  };
  // The two sizes read the same once they are rounded.
  const std::vector devices{device("8000000000", "cl_a cl_b"), device("8000000001", "cl_b cl_c cl_a")};
  const std::vector<SheetRow> differences = filtered(property_sheet(devices), "", true);
  ASSERT_EQ(differences.size(), 2U);
  EXPECT_EQ(differences[0].children.at(0).name, "CL_DEVICE_GLOBAL_MEM_SIZE");
  EXPECT_THAT(differences[1].children.at(0).children, ElementsAre(testing::Field(&SheetRow::label, "cl_c")));
}

}  // namespace
}  // namespace clscope::test
