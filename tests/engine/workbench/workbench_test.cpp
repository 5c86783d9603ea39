// Real kernels in real child processes.
#include <algorithm>
#include <array>
#include <thread>

#include "engine/child/filler_parameter.h"
#include "engine/devices/device_directory.h"
#include "engine/workbench/files/samples.h"
#include "engine/workbench/kernel_process.h"
#include "engine/workbench/simulator.h"
#include "tests/engine/workbench/kernel_run.h"
#include "tests/support/test_drivers.h"

namespace clscope {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST_F(KernelRun, TheSamplesRunAsTheyAreAndAreRight) {
  const std::vector<KernelSample> all = samples();
  const RunResult hello = run(all.at(0).launch);
  EXPECT_THAT(numbers(hello, "out"), ElementsAre(0, 1, 4, 9, 16, 25, 36, 49));
  EXPECT_EQ(hello.printed_lines, 8U);
  EXPECT_THAT(console.text(LineKind::Printf), HasSubstr("Hello from work-item 7 in group 1\n"));

  const std::vector<double> y = numbers(run(all.at(1).launch), "y");
  ASSERT_EQ(y.size(), 65536U);
  for (std::size_t i = 0; i < y.size(); ++i) ASSERT_NEAR(y[i], 2.0 * i + 0.5, 0.5);

  EXPECT_THAT(numbers(run(all.at(2).launch), "total"), ElementsAre(1023 * 1024 / 2));

  const RunResult product = run(all.at(3).launch);
  const std::vector<double> a = numbers(product, "a"), b = numbers(product, "b"), c = numbers(product, "c");
  ASSERT_NE(a, b);
  for (int cell = 0; cell < 64 * 64; ++cell) {
    double sum = 0;
    for (int k = 0; k < 64; ++k) sum += a[cell / 64 * 64 + k] * b[k * 64 + cell % 64];
    ASSERT_NEAR(c.at(cell), sum, 1e-4);
  }

  Launch image = all.at(4).launch;
  EXPECT_EQ(run(image).array("result").data.width, 96U);
  image.steps[0].arguments = {{"source", "float:2x1:0,8"}, {"result", "float:zeros:4x1"}};
  image.steps[0].global = "4,1";
  EXPECT_THAT(numbers(run(image), "result"), ElementsAre(0, 2, 6, 8));

  const RunResult blur = run(all.at(5).launch);
  EXPECT_LT(std::ranges::max(numbers(blur, "result")), std::ranges::max(numbers(blur, "rows")));
  EXPECT_GT(std::ranges::min(numbers(blur, "result")), std::ranges::min(numbers(blur, "rows")));
}

TEST_F(KernelRun, TheCompilerResolvesTypedefsAndSizesStructs) {
  const std::string source = R"(
#ifdef WIDE
typedef long real;
#else
typedef float real;
#endif
typedef short3 triple;
typedef struct { char tag; int count; } Item;
kernel void k(global real* out, real x, triple t, Item item, constant Item* items, local real* spare, float2 pair) {
  spare[2] = x;
  out[0] = spare[2]; out[1] = t.z; out[2] = item.count; out[3] = items[1].count; out[4] = pair.y;
})";
  Texts arguments{{"out", "zeros:5"},
                  {"x", "9007199254740993"},
                  {"t", "1,2,-3"},
                  {"item", "bytes:01000000 00010000"},
                  {"items", "int:0,5,0,6"},
                  {"spare", "local:3"},
                  {"pair", "8"}};
  const RunResult result = run_source(source, arguments, "-DWIDE");
  EXPECT_EQ(result.array("out").data.text(0), "9007199254740993");
  EXPECT_THAT(numbers(result, "out"), ElementsAre(testing::_, -3, 256, 6, 8));
  arguments["item"] = "bytes:01";
  EXPECT_THAT([&] { run_source(source, arguments, "-DWIDE"); },
              ThrowsMessage<Error>(HasSubstr("argument item (Item): an element takes 8 bytes")));
}

TEST_F(KernelRun, TheTimelineHasEachTransferAndTheKernelInOrder) {
  const RunResult result = run(fault("shifted", {{"out", "7,7,7,7"}, {"shift", "0"}}));
  std::vector<std::string> names;
  double previous_end = 0;
  for (const TimedCommand& command : result.timeline) {
    names.push_back(command.name);
    // A command may be queued while the one before it runs, but starts only after it.
    const std::array stages{command.queued, command.submitted, command.started, command.ended};
    EXPECT_TRUE(std::ranges::is_sorted(stages)) << command.name;
    EXPECT_GE(command.started, previous_end) << command.name;
    previous_end = command.ended;
  }
  EXPECT_THAT(names, ElementsAre("write out", "shifted", "read out"));
  EXPECT_TRUE(result.array("out").unchanged);
}

TEST_F(KernelRun, TheChildsBuildsReachTheParentsCacheAndConsole) {
  const test::ScratchFolder folder;
  folder.write("the includes/value.h", "#warning mind this\n#define VALUE 41\n");
  Launch launch = open_launch(folder.write(
      "the includes/k.cl", "#include \"value.h\"\nkernel void k(global int* out) { *out = VALUE; }"));
  launch.gaps = Gaps::Fill;
  launch.steps[0].global = "1";
  cache.set_verbose(true);
  EXPECT_EQ(run(launch).counts().compiled, 1U);
  bench.leave(kPatientSeconds);
  const RunResult again = run(launch);
  EXPECT_THAT(numbers(again, "out"), ElementsAre(41));
  EXPECT_EQ(again.counts().compiled, 0U);
  EXPECT_EQ(cache.counts().compiled, 1U);
  EXPECT_EQ(cache.counts().from_binary, 1U);
  EXPECT_THAT(console.text(LineKind::Build), HasSubstr("mind this"));
  EXPECT_THAT(console.text(LineKind::Cache), HasSubstr("hit"));
}

TEST_F(KernelRun, TheArmCallbacksTextReachesTheParent) {
  const test::TestDrivers drivers;
  drivers.add("arm", "device Mali-T\nextensions cl_arm_printf");
  const DeviceInfo mali = DeviceDirectory({drivers.folder(), std::chrono::minutes(5)}).select({}).front();
  std::string printed;
  bench.on_printf = [&](std::string_view text) { printed += text; };
  const Launch launch =
      launch_of({.routine = "greet.cl", .source = R"(kernel void greet() { printf("%d €\nno end", 41); })"},
                {.global = "1"});
  EXPECT_EQ(run(launch, mali).outlines[0].printf_route, PrintfRoute::Callback);
  EXPECT_EQ(printed, "41 €\nno end");
  EXPECT_EQ(console.text(LineKind::Printf), printed);
}

TEST_F(KernelRun, OnNvidiaAKernelWithoutParametersGetsAHiddenOne) {
  const std::string others =
      "// a kernel f()\nint g() { return '\"' + \"kernel \\\" h()\"[0]; } /* kernel i() */ kernel void j(int "
      "x) { g(); }";
  EXPECT_EQ(with_filler_parameters(others), others);
  EXPECT_EQ(with_filler_parameters("__kernel void a(\nvoid ); kernel void b() { c(); }"),
            "__kernel void a(\nint clscope_unused ); kernel void b(int clscope_unused) { c(); }");

  const test::TestDrivers drivers;
  drivers.add("nv", "device Green\nextensions cl_nv_device_attribute_query");
  const DeviceInfo device = DeviceDirectory({drivers.folder(), std::chrono::minutes(5)}).select({}).front();
  const Launch launch =
      launch_of({.routine = "bare.cl", .source = R"(kernel void k() { printf("%d\n", clscope_unused); })"},
                {.global = "1"});
  EXPECT_TRUE(run(launch, device).outlines[0].kernel("k").parameters.empty());
  EXPECT_EQ(console.text(LineKind::Printf), "0\n");
}

TEST_F(KernelRun, ABuildErrorCarriesItsLogAndACompilersCrashIsReported) {
  EXPECT_THAT([&] { run_source("kernel void k() {\n  nonsense;\n}", {}); },
              ThrowsMessage<BuildError>(AllOf(HasSubstr("test.cl:2:3"), HasSubstr("nonsense"))));
  EXPECT_THAT([&] { run_source("#pragma clang __debug crash\n", {}); },
              ThrowsMessage<KernelFailure>(AllOf(HasSubstr("compiler"), HasSubstr("crashed"))));
  EXPECT_THAT([&] { run_source("int f() { return 1; }", {}); },
              ThrowsMessage<Error>(HasSubstr("has no kernel")));
  expect_next_run_to_work();
}

TEST_F(KernelRun, AnEndlessOrCrashingKernelEndsOnlyItsChild) {
  if (test::test_device().type != DeviceType::Cpu) GTEST_SKIP() << "it could take the display down";
  Launch endless = fault("endless", {{"flag", "0"}});
  endless.time_limit_seconds = 0.5;
  expect_failure(endless, "the kernel endless timed out after 0.5 s");
  expect_failure(fault("wild", {{"out", "0"}, {"far", "0x100000000000000"}}), "the kernel wild crashed");
  expect_next_run_to_work();
}

TEST_F(KernelRun, ARefusedBufferAndALostDeviceAreReportedWithTheirStatus) {
  for (const char* fault_line : {"refuse_allocations_above 1", "lose_after 0"}) {
    const test::TestDrivers drivers;
    drivers.add("bad", std::string("device Bad\n") + fault_line);
    const DeviceInfo device = DeviceDirectory({drivers.folder(), std::chrono::minutes(5)}).select({}).front();
    EXPECT_THAT([&] { run(samples().front().launch, device); },
                ThrowsMessage<KernelFailure>(HasSubstr("CL_")))
        << fault_line;
  }
}

TEST_F(KernelRun, AWrongLaunchIsRefusedByName) {
  expect_failure(fault("cube", {}), "missing a value for read_only image3d_t volume");
  expect_failure(fault("", {}), "several kernels");
  expect_failure(fault("shifted", {{"out", "0"}}), "missing a value for int shift");
  expect_failure(fault("shifted", {{"output", "0"}}), "no argument called output");
  expect_failure(fault("racy", {{"out", "0"}}, "1048576", "1048576"), "exceeds the limit");
  Launch greedy = samples().at(2).launch;
  greedy.steps[0].arguments["partial"] = "local:1000000000";
  expect_failure(greedy, "of local memory, but the device's limit is");
}

TEST_F(KernelRun, CanariesReportWritesOnBothSidesOfABuffer) {
  const auto message = [](const RunResult& result) {
    return result.findings.size() == 1 ? result.findings[0].message : "";
  };
  const auto checked = [&](const char* shift) {
    return run_checked(fault("shifted", {{"out", "zeros:4"}, {"shift", shift}}), std::nullopt);
  };
  EXPECT_EQ(message(run(fault("shifted", {{"out", "zeros:4"}, {"shift", "1"}}))),
            "the kernel wrote past the end of out, which has 4 elements: out[4]");
  EXPECT_THAT(message(checked("3")), HasSubstr("out[4] to out[6]"));
  EXPECT_THAT(message(checked("-2")),
              HasSubstr("before the start of out, which has 4 elements: out[-2] to out[-1]"));
  const RunResult sound = checked("0");
  EXPECT_TRUE(sound.findings.empty());
  EXPECT_THAT(numbers(sound, "out"), ElementsAre(7, 7, 7, 7));
}

TEST_F(KernelRun, OclgrindPutsRacesAndBadAccessesOnTheirLines) {
  if (!find_oclgrind()) GTEST_SKIP() << "Oclgrind is not installed";
  const auto findings = [&](const Launch& launch) {
    std::string text;
    for (const Finding& finding : run_checked(launch, find_oclgrind()).findings)
      text += finding.text("f") + "\n";
    return text;
  };
  EXPECT_THAT(findings(fault("shifted", {{"out", "zeros:4"}, {"shift", "2"}})),
              testing::MatchesRegex("f:10:[0-9]+: error: Invalid write of size 4 at out\\[4\\] \\(out has 4 "
                                    "elements\\), by work-item 2 \\(2 times\\)\n"));
  EXPECT_THAT(findings(fault("racy", {{"out", "zeros:4"}}, "4", "")),
              AllOf(HasSubstr("f:15:"), HasSubstr("f:16:"), HasSubstr("data race at shared[")));
  for (const KernelSample& sample : {samples().at(2), samples().at(4), samples().at(5)})
    EXPECT_EQ(findings(sample.launch), "") << sample.title;
}

TEST_F(KernelRun, OclgrindsAddressesBecomeElementsAndItsLowestWorkItemIsNamed) {
  if (!find_oclgrind()) GTEST_SKIP() << "Oclgrind is not installed";
  // The table and the format take buffer numbers ahead of the arguments.
  const auto check = [&](const std::string& statement, const std::string& global = "64") {
    const std::string source =
        "constant int table[] = {3, 4};\n"
        "kernel void k(int zero, global const float2* in, global int* none, global short* out, local int* "
        "scratch) {\n"
        "  const int i = get_global_id(0);\n"
        "  if (zero) printf(\"%d\", table[zero]);\n  " +
        statement + "\n}";
    const Texts arguments{
        {"zero", "0"}, {"in", "range:64"}, {"none", "null"}, {"out", "zeros:64"}, {"scratch", "local:group"}};
    const RunResult result =
        run_checked(launch_of({.routine = "k.cl", .source = source},
                              {{}, global, global == "1,2" ? "1,1" : "2", {}, arguments}),
                    find_oclgrind());
    std::string text;
    for (const Finding& finding : result.findings) text += finding.message;
    for (const std::string& warning : result.warnings) text += "; " + warning;
    return text;
  };
  EXPECT_EQ(check("out[i] = length(in[i - 1]);"),
            "Invalid read of size 8 at in[-1] (in has 64 elements), by work-item 0");
  EXPECT_THAT(check("out[i] = length(in[(uint)(i - 1)]);"), HasSubstr("at in[4294967295] "));
  EXPECT_EQ(check("out[2 * i] = 1;"),
            "Invalid write of size 2 at out[64] (out has 64 elements), by work-item 32");
  EXPECT_THAT(check("out[64 * get_global_id(1)] = 1;", "1,2"), testing::EndsWith("by work-item (0,1)"));
  EXPECT_THAT(check("none[i + 1] = 1;"), HasSubstr("byte offset 4 from a null pointer"));
  EXPECT_EQ(check("scratch[zero + 1] = i;"),
            "Write-write data race at scratch[1], between work-items 0 and 1");
  EXPECT_THAT(check("out[i] = 1;", "2048"), HasSubstr("Invalid write of size 2 at out[64]"));
}

TEST_F(KernelRun, ACompilerThatHangsIsStoppedOrTimesOut) {
  const test::TestDrivers drivers;
  drivers.add("stuck", "hang build\ndevice Stuck");
  const DeviceInfo device = DeviceDirectory({drivers.folder(), std::chrono::minutes(5)}).select({}).front();
  Launch launch = samples().front().launch;

  launch.time_limit_seconds = 0;
  const Progress progress;
  const std::jthread user([progress] {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    progress.cancel();
  });
  EXPECT_THROW(Workbench(console, cache, progress).build(launch, device), Cancelled);

  launch.time_limit_seconds = 1;
  const double usual = KernelProcess::least_driver_seconds.exchange(2);
  EXPECT_THAT([&] { run(launch, device); },
              ThrowsMessage<KernelFailure>(testing::StrEq("the compiler of Stuck timed out after 2 s")));
  KernelProcess::least_driver_seconds = usual;
  expect_next_run_to_work();
}

}  // namespace
}  // namespace clscope
