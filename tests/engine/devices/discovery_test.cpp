#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "engine/devices/doctor.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/mapped_file.h"
#include "tests/engine/devices/scanning.h"
#include "tests/support/eventually.h"

namespace clscope::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

testing::Matcher<const Problem&> problem(const std::string& driver, const std::string& message,
                                         const std::string& fix = " ") {
  return AllOf(Field(&Problem::driver, HasSubstr(driver)), Field(&Problem::message, HasSubstr(message)),
               Field(&Problem::fix, HasSubstr(fix)));
}

class Discovery : public testing::Test {
 protected:
  TestDrivers drivers;
  ScratchFolder scratch;
  ScopedVariable cache{"CLSCOPE_CACHE_DIR", scratch.path().c_str()};
};

TEST_F(Discovery, RanksTheDevicesOfEveryPlatform) {
  drivers.add("a", "device Slow\nunits 1\nclock 100");
  drivers.add_example("workstation");
  const DeviceList list = scan(drivers);
  ASSERT_THAT(names_of(list.devices),
              ElementsAre("NVIDIA GeForce RTX 4070", "gfx1030", "Intel(R) UHD Graphics 770", "Slow"));
  EXPECT_THAT(list.found_order, ElementsAre(3, 0, 1, 2));
  EXPECT_DOUBLE_EQ(list.devices[0].estimated_gflops.value_or(0), 46 * 128 * 2 * 2.475);
  EXPECT_EQ(list.devices[0].compute_version, (ComputeVersion{8, 9}));
  EXPECT_THAT(list.problems, IsEmpty());
}

TEST_F(Discovery, NamesEachBrokenDriverAndKeepsTheOthers) {
  drivers.add("good", "device Good");
  drivers.add("at_load", "crash load");
  drivers.add("at_query", "device Lost\ncrash properties");
  drivers.add("bare", "platform Bare");
  drivers.add_library("gone", "libno-such-driver.so");
  drivers.add_library("other", "libm.so.6");
  drivers.add_library("blank", "");
  // A copy of the driver that asks for another library in place of the C++ one.
  const std::string needy = drivers.add("needy", "device Needy");
  std::string bytes = read_file(needy);
  std::ofstream(needy, std::ios::binary) << bytes.replace(bytes.find("libstdc++.so.6"), 9, "libabsent");

  const DeviceList list = scan(drivers);
  EXPECT_THAT(names_of(list.devices), ElementsAre("Good"));
  EXPECT_THAT(list.problems, testing::UnorderedElementsAre(
                                 problem("at_load.icd", "crashed"), problem("at_query.icd", "crashed"),
                                 problem("bare.icd", "Bare has no device"),
                                 problem("gone.icd", "library libno-such-driver.so is missing", "gone.icd"),
                                 problem("other.icd", "not an OpenCL driver"), problem("blank.icd", "empty"),
                                 problem("needy.icd", "needs libabsent.so.6", "libabsent.so.6")));
}

TEST_F(Discovery, ALibraryForAnotherProcessorIsNotCalledMissing) {
  const auto patch = [&](const char* name, std::size_t place, std::string_view bytes) {
    const std::string library = drivers.add(name, "device Foreign");
    std::string content = read_file(library);
    std::ofstream(library, std::ios::binary) << content.replace(place, bytes.size(), bytes);
  };
  patch("narrow", 4, "\x01");  // the ELF header's class
  patch("riscv", 18, "\xf3");  // its machine
  EXPECT_THAT(scan(drivers).problems,
              ElementsAre(problem("narrow.icd", "is built for 32-bit", "package for 64-bit"),
                          problem("riscv.icd", "is built for 64-bit RISC-V", "package for 64-bit")));
}

TEST_F(Discovery, HealthyDevicesDoNotWaitForAHungDriver) {
  drivers.add("hung", "platform Hung\nhang devices");
  drivers.add("good", "device Good");
  DeviceDirectory directory({drivers.folder(), kNoHurry});
  std::atomic<int> changes = 0;
  const auto watch = directory.watch([&] { ++changes; });
  EXPECT_THAT(names_of(directory.select({}, {}, 0ms)), ElementsAre("Good"));
  EXPECT_THAT(directory.list()->pending, Contains("hung.icd"));
  ASSERT_TRUE(test::eventually([&] { return changes > 0; }));
  const Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(directory.wait(cancelled), Cancelled);
}

TEST_F(Discovery, ADeviceWhoseContextHangsIsListedButNeverChosen) {
  drivers.add("stuck", "device Stuck\nhang context");
  DeviceDirectory directory({drivers.folder(), kNoHurry});
  const Progress give_up;
  std::atomic<bool> listed = false;
  const auto watch = directory.watch([&] { listed = true; });
  directory.start();
  ASSERT_TRUE(test::eventually([&] { return listed.load(); }));
  EXPECT_THAT(names_of(directory.list()->devices), ElementsAre("Stuck"));
  give_up.cancel();
  EXPECT_THROW(directory.select({}, give_up, 0ms), Cancelled);
}

TEST_F(Discovery, AHangIsRememberedUntilARescan) {
  drivers.add("moody", "hang load");
  EXPECT_THAT(DeviceDirectory({drivers.folder(), 300ms}).wait()->problems,
              ElementsAre(problem("moody.icd", "timed out after 0.3 s")));
  drivers.add("moody", "device Recovered");
  DeviceDirectory later({drivers.folder(), kNoHurry});
  EXPECT_THAT(later.wait()->problems, ElementsAre(problem("moody.icd", "earlier scan")));
  later.rescan();
  EXPECT_THAT(names_of(later.wait()->devices), ElementsAre("Recovered"));
  EXPECT_THAT(scan(drivers).problems, IsEmpty());
}

TEST_F(Discovery, ARememberedDriverIsTriedWhenNoOtherHasTheDevice) {
  drivers.add("moody", "crash load");
  ASSERT_THAT(scan(drivers).devices, IsEmpty());
  drivers.add("moody", "device Recovered");
  EXPECT_THAT(names_of(DeviceDirectory({drivers.folder(), kNoHurry}).select({})), ElementsAre("Recovered"));
}

TEST_F(Discovery, ADriverInstalledSinceTheScanIsFoundWhenADeviceIsWanted) {
  DeviceDirectory directory({drivers.folder(), kNoHurry});
  EXPECT_THAT(failure_of([&] { directory.select({}); }), HasSubstr("No OpenCL device"));
  drivers.add("late", "device Late");
  EXPECT_THAT(names_of(directory.select({})), ElementsAre("Late"));
}

TEST_F(Discovery, ADriverRegisteredTwiceIsListedOnceButTwinsAreBothListed) {
  const std::string library = drivers.add("first", "device Twin\ndevice Twin");
  drivers.add_library("same_file", library);
  drivers.add("same_content", "device Twin\ndevice Twin");
  const DeviceList list = scan(drivers);
  ASSERT_THAT(names_of(list.devices), ElementsAre("Twin", "Twin"));
  EXPECT_NE(list.devices[0].id, list.devices[1].id);
  EXPECT_EQ(choose_devices(list, {"2"})[0].address, (DeviceAddress{library, 0, 1}));
  EXPECT_EQ(DeviceAddress::parse(list.devices[1].address.text()), list.devices[1].address);
}

TEST_F(Discovery, TheDefaultSkipsDevicesThatGiveNoContext) {
  drivers.add("a", "device Refuses\ntype gpu\nunits 900\nrefuse_context\ndevice Works\ntype cpu");
  drivers.add("b", "device Crashes\ntype gpu\nunits 800\ncrash context");
  const DeviceList list = scan(drivers);
  EXPECT_THAT(names_of(list.devices), ElementsAre("Refuses", "Crashes", "Works"));
  EXPECT_THAT(names_of(choose_devices(list, {})), ElementsAre("Works"));
  EXPECT_THAT(diagnose(list, scratch.path()), AllOf(Contains(problem("Refuses", "CL_DEVICE_NOT_AVAILABLE")),
                                                    Contains(problem("Crashes", "crashed"))));
}

TEST_F(Discovery, AMalformedAnswerSpoilsOnlyItsOwnRow) {
  drivers.add("odd",
              "device x\nbytes 0x102B 204f6464ff1b2020000000\nversion garbage\nclock 1\nbytes 0x1002 0102\n"
              "size 0x102C 0xffffffffff\nerror 0x101F -5\nbytes 0x1005 010203\nextensions "
              "cl_nv_device_attribute_query");
  const DeviceList list = scan(drivers);
  ASSERT_EQ(list.devices.size(), 1U);
  const DeviceInfo& device = list.devices[0];
  EXPECT_THAT(device.name, testing::StrCaseEq("Odd\\xff\\x1b"));
  EXPECT_FALSE(device.compute_version || device.clock_mhz || device.compute_units || device.memory_bytes);
  EXPECT_THAT(device.properties, testing::IsSupersetOf<Property>(
                                     {{"CL_DEVICE_GLOBAL_MEM_SIZE", "CL_OUT_OF_RESOURCES", true},
                                      {"CL_DEVICE_MAX_COMPUTE_UNITS", "malformed answer of 2 bytes", true},
                                      {"CL_DEVICE_MAX_WORK_ITEM_SIZES", "malformed answer of 3 bytes", true},
                                      {"CL_DEVICE_VENDOR", "malformed answer of 1099511627775 bytes", true},
                                      {"CL_DEVICE_WARP_SIZE_NV", "CL_INVALID_VALUE", true},
                                      {"CL_DEVICE_LINKER_AVAILABLE", "CL_TRUE"}}));
}

TEST_F(Discovery, AnUnregisteredVendorLibraryIsUsedUnlessTheUserChoseTheDrivers) {
  const fs::path library = scratch.write("lib/libnvidia-opencl.so.1", read_file(drivers.add("x", "")));
  scratch.write("lib/libnvidia-opencl.so.1.txt", "device Found anyway\ntype gpu");
  const ScopedVariable path("LD_LIBRARY_PATH", library.parent_path().c_str());
  const ScopedVariable no_icd_files("OPENCL_VENDOR_PATH", scratch.path().c_str());
  const ScopedVariable no_choice("OCL_ICD_VENDORS", nullptr);
  const DeviceList list = *DeviceDirectory({.time_limit = kNoHurry}).wait();
  EXPECT_THAT(list.devices, Contains(AllOf(Field(&DeviceInfo::name, "Found anyway"),
                                           Field(&DeviceInfo::unregistered, true))));
  EXPECT_THAT(list.devices, Not(Contains(Field(&DeviceInfo::type, DeviceType::Simulator))));
  EXPECT_THAT(diagnose(list, scratch.path()),
              AllOf(Contains(problem("libnvidia-opencl.so.1", "no .icd file", "nvidia.icd")),
                    Not(Contains(problem("", "", "Install your GPU's")))));

  const ScopedVariable choice("OCL_ICD_VENDORS", scratch.path().c_str());
  DeviceDirectory chosen({.time_limit = kNoHurry});
  EXPECT_THAT(failure_of([&] { chosen.select({}); }),
              AllOf(HasSubstr("No OpenCL device"), HasSubstr("No .icd file")));
  EXPECT_THAT(diagnose(*chosen.list(), scratch.path()),
              Contains(problem("OCL_ICD_VENDORS", "hides", "unset")));
}

TEST_F(Discovery, AGpuOfOpenCl11IsListedButIsNotTheDefault) {
  drivers.add("a",
              "device Clover\ntype gpu\nunits 900\nversion OpenCL 1.1 Mesa 22.3.6\ndevice Works\ntype cpu");
  const DeviceList list = scan(drivers);
  EXPECT_THAT(names_of(choose_devices(list, {})), ElementsAre("Works"));
  EXPECT_THAT(diagnose(list, scratch.path()), Contains(problem("Clover", "only OpenCL 1.1", "rusticl")));
}

TEST_F(Discovery, ADriverOfIcd2ThatAppearsAtARescanWorks) {
  drivers.add("early", "device Early");
  DeviceDirectory directory({drivers.folder(), kNoHurry});
  directory.open(directory.select({"Early"}).front());
  drivers.add("late", "icd2\ndevice Late");
  directory.rescan();
  EXPECT_EQ(Context(directory.open(directory.select({"Late"}).front())).device_name(), "Late");
}

TEST_F(Discovery, AnIcdFileThatLoadersCannotFollowIsAProblem) {
  const std::string library = drivers.add("odd", "device Still found");
  for (const auto& [text, fault] : {std::pair(library + "\r\n", "CR LF"),
                                    {library + " \n", "a blank after"},
                                    {"\xEF\xBB\xBF" + library, "before the library"},
                                    {library + "\n\n", "more than one line"}}) {
    std::ofstream(drivers.folder() + "/odd.icd") << text;
    const DeviceList list = scan(drivers);
    EXPECT_THAT(names_of(list.devices), ElementsAre("Still found"));
    EXPECT_THAT(list.problems, ElementsAre(problem("odd.icd", fault, library)));
  }
  std::ofstream(drivers.folder() + "/odd.icd") << library;
  EXPECT_THAT(scan(drivers).problems, IsEmpty());
}

TEST_F(Discovery, ADriverThatOnlyOclIcdFilenamesNamesIsOneThatSomeLoadersSee) {
  const std::string both = drivers.add("named", "device Named") + ":libno-such-driver.so";
  const ScopedVariable filenames("OCL_ICD_FILENAMES", both.c_str());
  const auto problems_with = [](const std::string& vendors) {
    const ScopedVariable folder("OCL_ICD_VENDORS", vendors.c_str());
    return DeviceDirectory({.time_limit = kNoHurry}).wait()->problems;
  };
  const auto missing = problem("libno-such-driver.so", "missing", "from OCL_ICD_FILENAMES");
  EXPECT_THAT(problems_with(scratch.path()), ElementsAre(missing, problem("libnamed.so", "ocl-icd", ".icd")));
  EXPECT_THAT(problems_with(drivers.folder()), ElementsAre(missing));
}

TEST_F(Discovery, PoclGetsAnotherFolderWhereItsOwnCannotBeWritten) {
  drivers.add_pocl();
  // Nobody can write below a file, not even root.
  const std::string home = scratch.write("home", "");
  const std::string command = "env -u XDG_CACHE_HOME -u POCL_CACHE_DIR -u CLSCOPE_CACHE_DIR HOME=" + home +
                              " TMPDIR=" + scratch.path().string() + " \"$CLSCOPE_CLI\" ";
  const std::string kernel = scratch.write("k.cl", "kernel void k(global int* out) { *out = 4711; }");
  EXPECT_THAT(output_of(command + "run " + kernel + " --global 1 --arg out=zeros:1", drivers),
              HasSubstr("4711"));
  EXPECT_THAT(output_of(command + "doctor --json", drivers),
              AllOf(HasSubstr(home + "/.cache/pocl/kcache, cannot be written"), HasSubstr("POCL_CACHE_DIR")));
}

TEST_F(Discovery, ReadsThePropertiesOfRecentExtensions) {
  drivers.add(
      "new",
      "device New\nextensions cl_khr_spirv_queries cl_ext_float_atomics cl_khr_unified_svm "
      "cl_khr_kernel_clock "
      "cl_khr_external_memory cl_khr_command_buffer\nnames 0x12BA SPV_KHR_a SPV_KHR_b\nu32 0x12BB 6 10 4427\n"
      "u64 0x4231 0x20002\nu64 0x1077 0x201 0\nu64 0x1076 4\nu64 0x129A 2\nerror 0x2052 -30");
  const DeviceInfo device = scan(drivers).devices.at(0);
  EXPECT_THAT(
      device.properties,
      testing::IsSupersetOf<Property>(
          {{"CL_DEVICE_SPIRV_EXTENSIONS_KHR", "SPV_KHR_a SPV_KHR_b"},
           {"CL_DEVICE_SPIRV_CAPABILITIES_KHR", "Kernel | Float64 | 0x114b"},
           {"CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT",
            "CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT"},
           {"CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR",
            "CL_SVM_CAPABILITY_SINGLE_ADDRESS_SPACE_KHR | CL_SVM_CAPABILITY_DEVICE_READ_KHR; 0"},
           {"CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR", "CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR"},
           {"CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR", "CL_QUEUE_PROFILING_ENABLE"}}));
  EXPECT_EQ(device.property("CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR"),
            nullptr);
}

class Doctor : public Discovery {
 protected:
  void add_card(const std::string& address, const std::string& vendor, const std::string& driver,
                const char* kind = "0x030000") {
    const std::string folder = "sys/bus/pci/devices/" + address;
    scratch.write(folder + "/class", kind);
    scratch.write(folder + "/vendor", vendor);
    if (!driver.empty()) fs::create_symlink("../../drivers/" + driver, scratch.path() / folder / "driver");
  }
  std::vector<Problem> findings(const DeviceList& list = {}) { return diagnose(list, scratch.path()); }
};

TEST_F(Doctor, FindsGpusOnTheBusThatOpenClLacks) {
  add_card("0000:01:00.0", "0x10de", "");
  add_card("0000:02:00.0", "0x1002", "amdgpu");
  add_card("0000:03:00.0", "0x8086", "", "0x020000");
  EXPECT_THAT(findings(), AllOf(Contains(problem("01:00.0", "no kernel driver", "nvidia-driver")),
                                Contains(problem("02:00.0", "no device node", "--device /dev/kfd")),
                                Not(Contains(problem("03:00.0", "")))));
  scratch.write("dev/dri/renderD128", "");
  EXPECT_THAT(findings(), Contains(problem("02:00.0", "no OpenCL driver", "ROCm")));
  drivers.add_example("workstation");
  EXPECT_THAT(findings(scan(drivers)), Not(Contains(problem("02:00.0", ""))));
}

TEST_F(Doctor, BlamesAnInstalledDriverInsteadOfAdvisingToInstallOne) {
  add_card("0000:01:00.0", "0x10de", "nvidia");
  scratch.write("dev/nvidia0", "");
  drivers.add("nvidia", "crash load");
  EXPECT_THAT(findings(scan(drivers)),
              AllOf(Contains(problem("nvidia.icd", "why the NVIDIA GPU", "Reinstall")),
                    Not(Contains(problem("01:00.0", "")))));
  drivers.add("nvidia", "platform NVIDIA CUDA");
  DeviceDirectory directory({drivers.folder(), kNoHurry});
  directory.rescan();
  EXPECT_THAT(findings(*directory.wait()), Contains(AllOf(problem("nvidia.icd", "no device", "same release"),
                                                          Field(&Problem::minor, false))));
  const ScopedVariable hides("CUDA_VISIBLE_DEVICES", "");
  EXPECT_THAT(findings(*directory.wait()).front(), problem("CUDA_VISIBLE_DEVICES", "why the NVIDIA GPU"));
}

TEST_F(Doctor, NamesTheMesaDriverThatRusticlNeeds) {
  add_card("0000:02:00.0", "0x1002", "amdgpu");
  scratch.write("dev/dri/renderD128", "");
  drivers.add("rusticl", "platform rusticl");
  for (const char* value : {static_cast<const char*>(nullptr), "amdgpu"}) {
    const ScopedVariable enabled("RUSTICL_ENABLE", value);
    const std::vector<Problem> found = findings(scan(drivers));
    EXPECT_THAT(found.front(), problem("rusticl.icd", "why the AMD GPU", "export RUSTICL_ENABLE=radeonsi"));
    EXPECT_THAT(found, Not(Contains(problem("", "", "unset RUSTICL_ENABLE"))));
  }
  const ScopedVariable enabled("RUSTICL_ENABLE", "radeonsi");
  drivers.add_example("broken");
  EXPECT_THAT(findings(scan(drivers)).front(), problem("rusticl.icd", "why the AMD GPU", "newer Mesa"));
}

TEST_F(Doctor, CountsTheGpusOfAMakerOfWhichOnlyOneIsListed) {
  drivers.add_example("workstation");
  const DeviceList list = scan(drivers);
  add_card("0000:01:00.0", "0x10de", "nvidia");
  EXPECT_THAT(findings(list), Not(Contains(problem("", "OpenCL lists"))));
  add_card("0000:02:00.0", "0x10de", "nvidia");
  EXPECT_THAT(findings(list), Contains(problem("PCI bus", "2 NVIDIA GPUs, but OpenCL lists 1", "container")));
  const ScopedVariable hides("CUDA_VISIBLE_DEVICES", "0");
  EXPECT_THAT(findings(list).front(), problem("CUDA_VISIBLE_DEVICES", "2 NVIDIA GPUs, but OpenCL lists 1"));
}

TEST_F(Doctor, CountsAnAcceleratorCardAsAGpuButNotANeuralProcessor) {
  add_card("0000:00:0b.0", "0x8086", "intel_vpu", "0x120000");
  add_card("0000:02:00.0", "0x1002", "amdgpu", "0x120000");
  scratch.write("dev/dri/renderD128", "");
  EXPECT_THAT(findings(),
              AllOf(Contains(problem("02:00.0", "AMD GPU")), Not(Contains(problem("00:0b.0", "")))));
  const ScopedVariable hides("HIP_VISIBLE_DEVICES", "");
  EXPECT_THAT(findings().front(), problem("HIP_VISIBLE_DEVICES", "why the AMD GPU"));
}

TEST_F(Doctor, SaysWhenTheMachineHasNoGpuAtAll) {
  EXPECT_THAT(findings(), Contains(problem("PCI bus", "sees no NVIDIA, AMD or Intel GPU")));
  add_card("0000:01:00.0", "0x10de", "");
  EXPECT_THAT(findings(), Not(Contains(problem("PCI bus", ""))));
}

TEST_F(Doctor, FindsADeviceNodeWithoutPermission) {
  fs::permissions(scratch.write("dev/dri/renderD128", ""), fs::perms::none);
  fs::permissions(scratch.write("dev/kfd", ""), fs::perms::all);
  add_card("0000:02:00.0", "0x1002", "amdgpu");
  for (const char* folder : {".", "dev", "dev/dri"}) fs::permissions(scratch.path() / folder, fs::perms::all);
  // Root may open anything, so it asks as nobody.
  const bool root = geteuid() == 0;
  if (root && seteuid(65534) != 0) GTEST_SKIP() << "there is no other user to ask as";
  const std::vector<Problem> found = findings();
  ASSERT_TRUE(!root || seteuid(0) == 0);
  EXPECT_THAT(found, AllOf(Contains(problem("/dev/dri/renderD128", "no permission")),
                           Contains(problem("/dev/dri/renderD128", "why the AMD GPU")),
                           Not(Contains(problem("02:00.0", ""))), Not(Contains(problem("/dev/kfd", "")))));
}

TEST_F(Doctor, FindsVariablesThatHideDevices) {
  const ScopedVariable hides("CUDA_VISIBLE_DEVICES", "");
  const ScopedVariable harmless("NVIDIA_VISIBLE_DEVICES", "all");
  const ScopedVariable off("RUSTICL_ENABLE", nullptr);
  drivers.add("rusticl", "platform rusticl");
  EXPECT_THAT(findings(scan(drivers)),
              AllOf(Contains(problem("CUDA_VISIBLE_DEVICES", "NVIDIA", "unset CUDA_VISIBLE_DEVICES")),
                    Contains(problem("rusticl.icd", "not enabled", "RUSTICL_ENABLE")),
                    Not(Contains(problem("NVIDIA_VISIBLE_DEVICES", "")))));
}

}  // namespace
}  // namespace clscope::test
