#include <gmock/gmock.h>

#include "engine/cache/program_cache.h"
#include "engine/console/console.h"
#include "engine/console/source_location.h"
#include "engine/devices/device_directory.h"
#include "engine/opencl/handles.h"
#include "tests/support/test_drivers.h"

namespace clscope {
namespace {

using testing::HasSubstr;

const ProgramSource kCounting{"counting", "", R"(
kernel void count(int lines) {
  for (int line = 0; line < lines; ++line) printf("line %d\n", line);
  printf("the end");
})"};

std::string counted(int lines) {
  std::string text;
  for (int line = 0; line < lines; ++line) text += "line " + std::to_string(line) + "\n";
  return text + "the end";
}

void run_count(const Context& context, const Program& program, int lines) {
  Kernel kernel = program.kernel("count");
  kernel.set(0, lines);
  Queue queue(context);
  queue.task(kernel);
  queue.finish();
}

// Nothing where the driver is not installed.
std::optional<cl::Device> device_of(const std::string& vendors) {
  DeviceDirectory directory({.vendors = vendors, .time_limit = std::chrono::minutes(2)});
  if (directory.wait()->devices.empty()) return std::nullopt;
  return directory.open(directory.list()->devices.front());
}

struct Driver {
  const char* name;
  const char* library;
};

class RealDriver : public testing::TestWithParam<Driver> {
 protected:
  void SetUp() override {
    setenv("RUSTICL_ENABLE", "llvmpipe", 0);
    device = device_of(GetParam().library);
    if (!device) GTEST_SKIP() << GetParam().library << " is not installed";
  }

  const test::ScratchFolder folder;
  std::optional<cl::Device> device;
};
INSTANTIATE_TEST_SUITE_P(, RealDriver,
                         testing::Values(Driver{"PoCL", "libpocl.so.2"},
                                         Driver{"Rusticl", "libRusticlOpenCL.so.1"},
                                         Driver{"Oclgrind", "/usr/lib/oclgrind/liboclgrind-rt-icd.so"}),
                         [](const auto& info) { return info.param.name; });

TEST_P(RealDriver, PrintfArrivesCompleteFromSourceAndFromTheCachedBinary) {
  constexpr int kLines = 9000;
  for (const int compiled : {1, 0}) {
    std::string text;
    LinePtr last;
    std::uint64_t compilations = 0;
    {
      Console console;
      console.capture_standard_output();
      const Context context(*device, &console);
      ProgramCache cache(&console, folder.path());
      run_count(context, *cache.get(context, kCounting), kLines);
      text = console.text(LineKind::Printf);
      for (const LinePtr& line : console.read().lines) last = line;
      compilations = cache.counts().compiled;
    }
    EXPECT_TRUE(text == counted(kLines)) << text.size() << " bytes: " << text.substr(0, 200);
    EXPECT_EQ(compilations, compiled);
    ASSERT_NE(last, nullptr);
    EXPECT_EQ(last->kernel, "count");
    EXPECT_EQ(last->device, Context(*device).device_name());
  }
}

TEST_P(RealDriver, BuildErrorsPointToTheSourceAndToAnIncludeInAFolderWithBlanks) {
  const std::filesystem::path header =
      folder.write("my \"kernels\"/broken.h", "\nconstant int a = nothing;\n");
  Console console;
  const Context context(*device, &console);
  ProgramCache cache(&console, folder.path());
  const ProgramSource source{"broken", "", "#include \"broken.h\"\n\nconstant int b = neither;", "",
                             header.parent_path()};
  EXPECT_THROW(cache.get(context, source), BuildError);

  std::vector<SourceLocation> places;
  for (const LinePtr& line : console.read().lines) {
    if (const auto place = find_source_location(line->text)) places.push_back(*place);
  }
  EXPECT_THAT(places, testing::IsSupersetOf({SourceLocation{header, 2, 18}, SourceLocation{"", 3, 18}}))
      << console.text(LineKind::Build);
}

TEST(ArmPrintf, IsUsedOnlyWhereListedAndWarnsWhenItsBufferFills) {
  const test::TestDrivers drivers;
  drivers.add("arm", "device Mali\nextensions cl_arm_printf\ndevice Plain\nextensions cl_arm_other");
  DeviceDirectory directory({.vendors = drivers.folder()});
  Console console;
  ProgramCache cache;
  EXPECT_EQ(console.printf_buffer_bytes(), 4194304);
  EXPECT_EQ(Context(directory.open(directory.select({"Plain"}).front()), &console).printf_route(),
            PrintfRoute::StandardOutput);

  console.set_printf_buffer_bytes(1000);
  const Context context(directory.open(directory.select({"Mali"}).front()), &console);
  EXPECT_EQ(context.printf_route(), PrintfRoute::Callback);
  const auto program = cache.get(context, kCounting);
  for (int run = 0; run < 2; ++run) run_count(context, *program, 100);  // 797 bytes each
  EXPECT_EQ(console.text(LineKind::Printf), counted(100) + counted(100));
  EXPECT_EQ(console.text(LineKind::Driver), "");

  console.clear();
  run_count(context, *program, 200);
  EXPECT_EQ(console.text(LineKind::Printf), counted(200).substr(0, 1000));
  EXPECT_THAT(console.text(LineKind::Driver), HasSubstr("may be lost"));
}

}  // namespace
}  // namespace clscope
