#include <latch>
#include <thread>

#include "engine/cache/include_scan.h"
#include "tests/engine/cache/cache_fixture.h"

namespace clscope::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

TEST_F(Cache, TwoWrappersOfOneContextHitAndTwoContextsShareOnlyTheBinary) {
  const auto program = get();
  const Context wrapper(test_context().device(), test_context().handle());
  EXPECT_EQ(cache().get(wrapper, kAnswer), program);
  EXPECT_THAT(cache().counts(), Counts(1, 0, 1));

  const Context other(test_context().device());
  const auto loaded = cache().get(other, kAnswer);
  EXPECT_NE(loaded, program);
  EXPECT_THAT(cache().counts(), Counts(1, 1, 1));
  EXPECT_EQ(result_of(*loaded, other), 42);
  EXPECT_THAT(files(), IsEmpty()) << "the binary came from memory";
}

TEST_F(Cache, AnEntryRetainsItsContextUntilTheContextIsDropped) {
  std::optional<Context> context(test_context().device());
  const cl::Context handle = context->handle();
  const auto references = [&] { return handle.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  const cl_uint without_programs = references();
  cache().get(*context, kAnswer);
  cache().store_pending();
  EXPECT_GT(references(), without_programs);

  cache().drop(*context);
  EXPECT_EQ(references(), without_programs);
  cache().get(*context, kAnswer);
  EXPECT_THAT(cache().counts(), Counts(1, 1, 0));

  std::optional<Context> wrapper(std::in_place, context->device(), handle);
  cache().get(*wrapper, kAnswer);
  context.reset();
  EXPECT_EQ(where_held(cache().list().entries.at(0)), "program, binary, disk");
  wrapper.reset();
  EXPECT_EQ(where_held(cache().list().entries.at(0)), "binary, disk");
  EXPECT_EQ(references(), 1);
}

TEST_F(Cache, TheBinaryIsFetchedOnlyAfterTheResultAndKeepsTheFactsOfItsBuild) {
  ProgramSource source = kAnswer;
  source.source = "#warning look here\n" + source.source;
  EXPECT_EQ(cache().get_if_built(test_context(), source), nullptr);
  const ProgramFacts facts = get(source)->facts();
  EXPECT_THAT(console.text(LineKind::Build), HasSubstr("look here"));
  EXPECT_EQ(where_held(cache().list().entries.at(0)), "program");
  EXPECT_TRUE(cache().has_pending());
  cache().store_pending();
  EXPECT_FALSE(cache().has_pending());

  const auto loaded = restart().get_if_built(test_context(), source);
  ASSERT_NE(loaded, nullptr);
  EXPECT_THAT(cache().counts(), Counts(0, 1, 0));
  EXPECT_EQ(loaded->facts(), facts);
  EXPECT_THAT(loaded->build_log(), HasSubstr("look here"));
  EXPECT_EQ(declaration(loaded->kernels().at(0)), "answer(global int* out)");
  EXPECT_EQ(result_of(*loaded), 42);
  EXPECT_EQ(cache().inspect(cache().list().entries.at(0).key)->program_source(), source);
}

TEST_F(Cache, AMissSaysWhatChangedAndVerboseLogsEveryEvent) {
  get();
  cache().store_pending();
  EXPECT_EQ(notes(), "");
  restart().set_verbose(true);

  ProgramSource changed = kAnswer;
  changed.options = "-DVALUE=43";
  EXPECT_EQ(result_of(*get(changed)), 43);
  EXPECT_EQ(notes(), "miss answer (i32): the options changed\n");
  changed.source.replace(changed.source.find(" VALUE"), 1, "-");  // of the same length
  EXPECT_EQ(result_of(*get(changed)), -43);
  EXPECT_THAT(notes(), HasSubstr("miss answer (i32): the source changed\n"));

  get();
  get();
  const std::string latest = cache().list().entries.at(0).key;
  cache().store_pending();
  cache().evict(latest);
  EXPECT_THAT(notes(), AllOf(HasSubstr("hit answer (i32): binary on disk"),
                             HasSubstr("hit answer (i32): program in memory"),
                             HasSubstr("store answer (i32)"), HasSubstr("evict answer (i32)")));
  EXPECT_THAT(files(), SizeIs(2));
  EXPECT_EQ(cache().get_if_built(test_context(), kAnswer), nullptr);
}

TEST_F(Cache, AChangedIncludeIsRebuiltInMemoryAndOnDisk) {
  const ScratchFolder project;
  const ProgramSource source{"answer", "i32", "#include \"sub/outer.h\"\n" + kAnswer.source, "",
                             project.path() / "my kernels"};
  project.write("my kernels/sub/outer.h", "#include \"inner.h\"\n");
  project.write("my kernels/sub/inner.h", "#define VALUE 1\n");
  EXPECT_EQ(result_of(*get(source)), 1);
  get(source);
  cache().set_verbose(true);
  project.write("my kernels/sub/inner.h", "#define VALUE 2\n");
  EXPECT_EQ(result_of(*get(source)), 2);
  EXPECT_THAT(cache().counts(), Counts(2, 0, 1));
  EXPECT_THAT(notes(), HasSubstr("the include inner.h changed"));

  restart();
  project.write("my kernels/sub/inner.h", "#define VALUE 1\n");
  EXPECT_EQ(result_of(*get(source)), 1);
  EXPECT_THAT(cache().counts(), Counts(0, 1, 0));
}

TEST_F(Cache, AFileNamedByAMacroIsNeverServedStale) {
  const ScratchFolder project;
  const ProgramSource source{"answer", "i32", "#define FILE \"value.h\"\n#include FILE\n" + kAnswer.source,
                             "", project.path()};
  for (const int value : {1, 2}) {
    project.write("value.h", "#define VALUE " + std::to_string(value));
    EXPECT_EQ(result_of(*get(source)), value);
  }
  EXPECT_THAT(cache().list().entries, IsEmpty());
}

TEST_F(Cache, AFailedBuildReachesTheConsoleAndLeavesNothing) {
  ProgramSource source = kAnswer;
  source.options = "";
  EXPECT_THROW(get(source), BuildError);
  EXPECT_THAT(console.text(LineKind::Build), HasSubstr("VALUE"));
  EXPECT_THAT(cache().list().entries, IsEmpty());
  EXPECT_THAT(cache().counts(), Counts(0, 0, 0));
}

TEST_F(Cache, SimultaneousRequestsCompileOnce) {
  ProgramCache& shared = cache();
  const std::array<Context, 2> contexts{test_context(), Context(test_context().device())};
  std::array<int, 8> results{};
  std::latch start(results.size());
  std::vector<std::jthread> threads;
  for (std::size_t index = 0; index < results.size(); ++index) {
    threads.emplace_back([&, index] {
      start.arrive_and_wait();
      results[index] = result_of(*shared.get(contexts[index % 2], kAnswer), contexts[index % 2]);
    });
  }
  threads.clear();
  EXPECT_THAT(results, Each(42));
  EXPECT_THAT(shared.counts(), Counts(1, 1, 6));
}

TEST_F(Cache, AChildsActivityIsAddedToItsParentsOnce) {
  get();
  restart();
  ProgramCache child(nullptr, folder.path());
  child.get(test_context(), kAnswer);
  cache().merge_activity(child.take_activity());
  child.get(test_context(), kAnswer);
  cache().merge_activity(child.take_activity());
  EXPECT_THAT(cache().counts(), Counts(0, 1, 1));
  EXPECT_EQ(cache().list().entries.at(0).hits, 2);
  EXPECT_EQ(where_held(cache().list().entries.at(0)), "disk");
}

TEST(BuildKey, EveryFieldCountsAndIsNamedInTheReason) {
  const BuildIdentity known{"select", "u32", "device", "driver 1", "-DA", "source", {{"/p/a.h", "1"}}};
  const std::vector<std::pair<std::function<void(BuildIdentity&)>, std::string>> changes{
      {[](auto& build) { build.routine = "other"; }, "the cache held no build of this routine"},
      {[](auto& build) { build.precision = "u64"; }, "the precision changed"},
      {[](auto& build) { build.device = "other"; }, "the device changed"},
      {[](auto& build) { build.driver = "driver 2"; }, "the driver changed"},
      {[](auto& build) { build.includes[0].digest = "2"; }, "the include a.h changed"},
      {[](auto& build) { build.includes.clear(); }, "the include a.h changed"},
      {[](auto& build) { build.options = "-D", build.source_digest = "Asource"; },
       "the source and the options changed"}};
  for (const auto& [change, reason] : changes) {
    BuildIdentity wanted = known;
    change(wanted);
    EXPECT_NE(key_of(wanted), key_of(known)) << reason;
    EXPECT_EQ(reason_for_miss(wanted, {known}), reason);
  }
}

TEST(BuildKey, TheDriverIsKnownByItsPlatformAndVersions) {
  const cl::Device& device = test_context().device();
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  for (const std::string& part :
       {platform.getInfo<CL_PLATFORM_NAME>(), platform.getInfo<CL_PLATFORM_VERSION>(),
        device.getInfo<CL_DEVICE_VERSION>(), device.getInfo<CL_DRIVER_VERSION>()}) {
    EXPECT_THAT(test_context().driver_identity(), HasSubstr(part.substr(0, part.find_last_not_of(' ') + 1)));
  }
}

TEST(Includes, AreFoundInEverySpelling) {
  const ScratchFolder project;
  project.write("a.h", "#pragma once\n#include \"../b c/../main/../a.h\"");
  project.write("b c/b.h", "");
  project.write("main/own.h", "#include \"../a.h\"");
  const auto names = [&](const std::string& source, const std::string& options = {}) {
    std::vector<std::string> found;
    for (const IncludedFile& file : scan_includes({"", "", source, options, project.path() / "main"}).files) {
      found.push_back(std::filesystem::path(file.path).filename());
    }
    return found;
  };
  for (const std::string source :
       {"#include \"own.h\"", "  #  include<own.h>\r\n", "#/* */include /* \n */ \"own.h\"",
        "#inc\\\nlude \\\r\n\"own.h\"", "#if __has_include(\"own.h\")", "%:include \"own.h\"",
        "constant char s[] = \"/*\";\n#include \"own.h\"\n// */", "// don't\n#include \"own.h\""}) {
    EXPECT_THAT(names(source), ElementsAre("own.h", "a.h")) << source;
  }
  EXPECT_THAT(names("", "-include own.h"), ElementsAre("own.h", "a.h"));
  EXPECT_THAT(names("#include <b.h>", "-DX -I \"" + project.path().string() + "/b c\""), ElementsAre("b.h"));
  EXPECT_THAT(names("#include <a.h>", "-I" + project.path().string()), ElementsAre("a.h"));
  EXPECT_FALSE(
      scan_includes({"", "", "// #include X\n/* #include Y */ int include_all; /*", ""}).has_directives);
}

}  // namespace
}  // namespace clscope::test
