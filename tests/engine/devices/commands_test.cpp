#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "engine/text/json.h"
#include "tests/engine/devices/scanning.h"

namespace clscope::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class DeviceCommands : public testing::Test {
 protected:
  DeviceCommands() {
    drivers.add_example("workstation");
    drivers.add_example("broken");
  }

  std::string run(const std::string& arguments) const {
    return output_of("\"$CLSCOPE_CLI\" " + arguments, drivers);
  }

  // That key of each entry in the JSON's list.
  std::vector<std::string> each(const std::string& arguments, const char* list, const char* key) const {
    const Json root = parse_json(run(arguments + " --json"));
    std::vector<std::string> values;
    for (const Json& entry : root.at(list))
      values.push_back(entry.at(key).is_string() ? entry.at(key).get<std::string>() : entry.at(key).dump());
    return values;
  }

  TestDrivers drivers;
};

TEST_F(DeviceCommands, DevicesSortsAndKeepsEachDevicesPosition) {
  EXPECT_THAT(each("devices", "devices", "compute_version"), ElementsAre("8.9", "2.0", "3.0"));
  EXPECT_THAT(each("devices", "devices", "opencl_version"), ElementsAre("3.0", "2.0", "3.0"));
  EXPECT_THAT(each("devices --sort memory", "devices", "position"), ElementsAre("3", "2", "1"));
  EXPECT_THAT(each("devices --device 2", "devices", "estimated_gflops"), ElementsAre("20736"));
  EXPECT_THAT(each("devices", "problems", "driver"), ElementsAre("broken.icd"));
}

TEST_F(DeviceCommands, ASavedReportIsListedAndComparedInsteadOfTheMachine) {
  const std::string file = drivers.folder() + "/saved.md";
  run("devices --device intel --device gfx --save " + file + " 2>&1");
  EXPECT_THAT(each("devices --report " + file, "devices", "name"),
              ElementsAre("gfx1030", "Intel(R) UHD Graphics 770"));
  EXPECT_THAT(run("devices --differences --report " + file + " 2>&1"),
              AllOf(HasSubstr("CL_DEVICE_MAX_COMPUTE_UNITS"), Not(HasSubstr("CL_DEVICE_TYPE "))));
}

TEST_F(DeviceCommands, ComparesTheMachineWithItsEarlierReport) {
  const std::string file = drivers.folder() + "/before.json";
  drivers.add("extra", "device Updated\ndriver_version 1.0");
  run("devices --save " + file + " 2>&1");
  drivers.add("extra", "device Updated\ndriver_version 2.0");
  EXPECT_THAT(each("devices --device Updated --compare " + file, "devices", "name"),
              ElementsAre("Updated", "Updated"));
  EXPECT_THAT(run("devices --device Updated --differences --compare " + file + " 2>&1"),
              AllOf(testing::ContainsRegex("CL_DRIVER_VERSION +2.0 +1.0"), Not(HasSubstr("CL_DEVICE_NAME")),
                    Not(HasSubstr("Summary"))));
}

TEST_F(DeviceCommands, SavesTheDifferencesAsAMarkdownTable) {
  const std::string file = drivers.folder() + "/ticket.md";
  drivers.add(
      "extra",
      "device A|B\nunits 7\nextensions cl_only_here\ndevice Plain\nunits 9\ndevice Mute\nerror 0x1030 -30");
  run("devices --device 'A|B' --device Plain --device Mute --sort none --differences --save " + file +
      " 2>&1");
  EXPECT_THAT(read_file(file),
              AllOf(testing::StartsWith("| Property | A\\|B | Plain | Mute | OpenCL name |\n|---|"),
                    HasSubstr("| Compute units | 7 | 9 |"),
                    HasSubstr("cl_only_here | yes | no | not reported |"), Not(HasSubstr("| Clock |"))));
}

TEST_F(DeviceCommands, DoctorGivesAFixForEachProblem) {
  EXPECT_THAT(each("doctor", "problems", "fix"), AllOf(Contains(HasSubstr("broken.icd")), Not(Contains(""))));
}

}  // namespace
}  // namespace clscope::test
