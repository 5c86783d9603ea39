// A recording as a capture gives it: no names, raw bytes, and nothing on disk.
#include <cstring>

#include "engine/opencl/handles.h"
#include "engine/workbench/arguments/launch_of.h"
#include "engine/workbench/simulator.h"
#include "tests/engine/workbench/kernel_run.h"

namespace clscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

DataArray data_of(const std::vector<int>& values) { return {.bytes = SharedBytes(bytes_of(values))}; }

const char* const kAdd =
    "#include \"sub/one.h\"\n"
    "kernel void add(global const int* in, global int* out, int step, local int* spare, global int* none) {\n"
    "  out[get_global_id(0)] = in[get_global_id(0)] + step + ONE + (none != 0);\n}\n";

Recording captured_add() {
  std::vector<int> whole(1 << 15);  // large enough to be shared rather than sent
  whole[0] = 10;
  whole[1] = 20;
  const auto step = [](std::size_t in, std::size_t out, int amount) {
    return RecordedStep{0,
                        "add",
                        {{2}},
                        {BufferArgument{in}, BufferArgument{out}, ValueArgument{bytes_of<int>({amount})},
                         LocalArgument{16}, BufferArgument{}}};
  };
  return {.programs = {{.main = {.routine = "add.cl", .source = kAdd},
                        .headers = {{"sub/one.h", "#include \"two.h\""}, {"sub/two.h", "#define ONE 1"}}}},
          .buffers = {{.data = data_of(whole)}, {.part = BufferPart{0, 1024, 8}}},
          .steps = {step(0, 1, 4), step(1, 1, -2)},
          .captured = {{1, data_of({14, 24})}},
          .origin = CaptureOrigin{"add", "digest", {{2}}, "a device"}};
}

TEST_F(KernelRun, ACapturedPipelineGetsItsNamesAndMatches) {
  const RunResult result = run(launch_of(captured_add()), test::test_device(), {.every_step = true});
  EXPECT_THAT(numbers(result, "out"), ElementsAre(14, 24));
  EXPECT_EQ(numbers(result, "in").at(257), 24);
  EXPECT_EQ(result.steps.at(0).arrays.at(1).data.text(0), "15");
  EXPECT_TRUE(result.captured.value().matches());
  EXPECT_THAT(result.captured->caveats, testing::IsEmpty());
  if (!find_oclgrind()) return;
  EXPECT_THAT(run_checked(launch_of(captured_add()), find_oclgrind()).findings, testing::IsEmpty());
}

TEST_F(KernelRun, ASavedReplayHoldsEverythingAndAnEditShowsAsADifferenceButNoFailure) {
  const test::ScratchFolder folder;
  const Workbench::Prepared prepared = bench.prepare(launch_of(captured_add()), test::test_device());
  EXPECT_EQ(prepared.launch.steps.at(1).arguments.at("step"), "-2");
  save_launch(prepared.launch, folder.path() / "a.cllaunch");
  Launch saved = open_launch(folder.path() / "a.cllaunch");
  EXPECT_TRUE(saved.origin == captured_add().origin);
  EXPECT_TRUE(run(saved).captured.value().matches());

  saved.steps[1].global = "global_x/2";
  const RunResult edited = run(saved);
  EXPECT_THAT(edited.captured.value().arrays.at(0).summary(), HasSubstr("out[1] = 25, expected 24"));
  EXPECT_TRUE(edited.passed());
  EXPECT_THAT(edited.varying, testing::IsEmpty());
}

TEST_F(KernelRun, ACheckedInLaunchOfVersionTwoRunsAndMatches) {
  const RunResult result =
      run(open_launch(test::source_folder() / "tests/engine/workbench/fixtures/version2.cllaunch"));
  EXPECT_THAT(numbers(result, "sums"), ElementsAre(12, 14));
  EXPECT_TRUE(result.expected.value().matches());
}

TEST_F(KernelRun, OutputsThatVaryFromRunToRunAreNamed) {
  const char* const source = "kernel void k(global ulong* out) { *out = __builtin_readcyclecounter(); }";
  if (test::test_device().type != DeviceType::Cpu) GTEST_SKIP() << "it reads a processor's clock";
  const Recording recording{.programs = {{{.routine = "k.cl", .source = source}}},
                            .buffers = {{.data = data_of({0, 0})}},
                            .steps = {{0, "k", {{1}}, {BufferArgument{0}}}},
                            .captured = {{0, data_of({1, 1})}}};
  EXPECT_THAT(run(launch_of(recording)).varying, ElementsAre("out"));
}

TEST_F(KernelRun, ABinaryAndAnImageReplayOnTheirOwnDriver) {
  const char* const source =
      "kernel void k(read_only image2d_t in, sampler_t how, global int* out, int by) {"
      " *out = by * read_imageui(in, how, (int2)(5, 0)).x; }";
  const std::string binary = Program::compile(test::test_context(), "k", source, "").binary();
  const ImageLayout layout{ImageType::Flat, {CL_RGBA, CL_UNSIGNED_INT8}};
  const Recording recording{
      .programs = {{.main = {.routine = "k", .source = binary}, .form = ProgramForm::Binary}},
      .buffers = {{.data = image_array(layout, data_of({3, 7}).bytes, 2)}, {"result", data_of({0})}},
      .steps = {{0,
                 "k",
                 {{1}},
                 {BufferArgument{0}, SamplerArgument{}, BufferArgument{1},
                  ValueArgument{bytes_of<int>({6})}}}},
      .expected = {{1, data_of({42})}}};
  const RunResult result = run(launch_from_json(launch_json(launch_of(recording), "/"), "/"));
  EXPECT_TRUE(result.expected.value().matches());
}

TEST_F(KernelRun, TheChildLastsFromRunToRunButNotPastAStrayWrite) {
  const Launch sound = fault("shifted", {{"out", "zeros:4"}, {"shift", "0"}});
  run(sound);
  EXPECT_EQ(run(sound).counts().from_memory, 1U);
  EXPECT_FALSE(run(fault("shifted", {{"out", "zeros:4"}, {"shift", "1"}})).passed());
  EXPECT_EQ(run(sound).counts().from_memory, 0U);
}

}  // namespace
}  // namespace clscope
