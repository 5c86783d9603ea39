// Everything of a launch that needs no device: texts to values, sizes, comparisons and files.
#include <gmock/gmock.h>

#include <cmath>

#include "engine/opencl/build_options.h"
#include "engine/opencl/line_directives.h"
#include "engine/system/files/mapped_file.h"
#include "engine/text/encoding.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/arguments/recording_of.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/files/source_file.h"
#include "engine/workbench/results/array_export.h"
#include "engine/workbench/results/comparison.h"
#include "engine/workbench/results/finding.h"
#include "tests/support/places.h"

namespace clscope {
namespace {

using testing::HasSubstr;

std::filesystem::path fixtures() { return test::source_folder() / "tests/engine/workbench/fixtures"; }

DataArray array_of(const std::string& text, const std::string& type) {
  ArraySources sources{.folder = fixtures(), .most_bytes = 1 << 20};
  return make_array(text, cl_type_named(type), sources);
}

// What it gives, or the message of its error.
template <class Work>
std::string outcome_of(Work work) {
  try {
    return work();
  } catch (const Error& error) {
    return error.what();
  }
}

std::string numbers_of(const std::string& text, const std::string& type) {
  return outcome_of([&] {
    const DataArray array = array_of(text, type);
    std::string numbers;
    for (std::size_t index = 0; index < array.numbers(); ++index)
      numbers += (index > 0 ? " " : "") + array.text(index);
    return numbers;
  });
}

TEST(ArrayText, GivesTheNumbersOfEachFill) {
  const std::vector<std::array<std::string, 3>> cases{
      {"zeros:2", "float2", "0 0 0 0"},
      {"range:2", "int3", "0 1 2 3 4 5"},
      {"fill:2:-1.5", "float2", "-1.5 -1.5 -1.5 -1.5"},
      {"fill:(1+1):3,4", "int2", "3 4 3 4"},
      {"short:range:2x2", "float", "0 1 2 3"},
      {"[1, 2.5f, -0.1, 1e3]", "float", "1 2.5 -0.1 1000"},
      {"nan,inf,-inf,-0,0.1", "double", "NaN Infinity -Infinity -0 0.1"},
      {"-9223372036854775808,9223372036854775807", "long", "-9223372036854775808 9223372036854775807"},
      {"18446744073709551615 0x10", "ulong", "18446744073709551615 16"},
      {"-128,127", "char", "-128 127"},
      {"127,128,255", "uchar", "127 128 255"},
      {"3.4028235e38", "float", "3.4028235e+38"},
      {"bytes:0000803f 000000c0", "float", "1 -2"},
      {"@fares.csv:fare", "float", "1.5 2 4.25 -8"},
      {"@fares.csv:tip", "double", "0 1 NaN 3"}};
  for (const auto& [text, type, expected] : cases) EXPECT_EQ(numbers_of(text, type), expected) << text;
  EXPECT_EQ(array_of("1,2,3", "float3").bytes.size(), 16U);
  EXPECT_EQ(array_of("3x2:1,2,3,4,5,6", "int").width, 3U);
}

TEST(ArrayText, RefusesWhatItWouldHaveToGuessOrBend) {
  const std::vector<std::array<std::string, 3>> cases{
      {"256", "uchar", "outside the range of uchar, 0 to 255"},
      {"-1", "uint", "outside the range"},
      {"9223372036854775808", "long", "outside the range"},
      {"1e39", "float", "outside the range"},
      {"65520", "half", "outside the range"},
      {"1.5", "int", "not a whole number"},
      {"nan", "int", "not a whole number"},
      {"1,,2", "int", "'' is not a number"},
      {"1,2 3", "int", "'2 3' is not a number"},
      {"1,2,3", "int2", "takes 2 numbers, but there are 3"},
      {"zeros:0", "int", "no elements"},
      {"zeros:-1", "int", "whole numbers"},
      {"zeros:1,000", "int", "write zeros:N"},
      {"zeros:9999999999x9999999999", "int", "exceed the device's limit of 1 MiB"},
      {"ones:4", "int", "none of zeros:N"},
      {"zeros:4", "void", "give a type"},
      {"bytes:010", "uchar", "pairs"},
      {"2x2:1,2,3", "int", "takes 4 elements"},
      {"@absent.csv:x", "int", "there is no file"},
      {"@fares.csv", "float", "zone, fare, tip"},
      {"@fares.csv:fair", "float", "no column fair"},
      {"@fares.csv:zone", "float", "holds text, not numbers: row 1 is 'north'"},
      {"@fares.csv:fare", "int", "row 1 of column fare in fares.csv: 1.5"},
      {"@fares.csv:tip", "int", "row 3 of column tip"},
      {"column:t.x", "int", "no loaded table"}};
  for (const auto& [text, type, expected] : cases)
    EXPECT_THAT(numbers_of(text, type), HasSubstr(expected)) << text;
}

TEST(ArrayText, RandomNumbersFollowTheirSeed) {
  // The C++ standard gives the 10,000th number of this engine with this seed: 9981545732273789042.
  EXPECT_EQ(array_of("random:10000:5489", "int").number(9999), 42);
  EXPECT_NE(numbers_of("random:4:1", "float"), numbers_of("random:4:2", "float"));
}

TEST(Half, EveryValueComesBackAndTiesGoToEven) {
  for (unsigned bits = 0; bits < 0x10000; ++bits) {
    const ClNumber value = load_number(Scalar::Half, reinterpret_cast<const char*>(&bits));
    unsigned again = 0;
    store_number(Scalar::Half, value, reinterpret_cast<char*>(&again));
    ASSERT_TRUE(again == bits || std::isnan(value)) << bits;
  }
  EXPECT_EQ(array_of("1,-2,65504", "half").bytes.view(), std::string("\x00\x3c\x00\xc0\xff\x7b", 6));
  EXPECT_EQ(numbers_of("2049,2051", "half"), "2048 2052");
}

TEST(ArrayExport, EachFormatIsReadBackToTheSameNumbers) {
  const test::ScratchFolder folder;
  for (const auto& [text, type] : {std::pair("0.1,-2.5e-30,3e30,4,nan,-inf", "float3"),
                                   {"-9223372036854775808,9223372036854775807", "long"},
                                   {"18446744073709551615,0", "ulong"},
                                   {"3x2:1,2,3,4,5,6", "uchar"},
                                   {"2x1:1,2,3,4", "int2"}}) {
    for (const std::string name : {"a.csv", "a.npy", "a.bin"}) {
      export_array({"out", array_of(text, type)}, folder.path() / name);
      EXPECT_EQ(numbers_of("@" + (folder.path() / name).string(), type), numbers_of(text, type)) << name;
    }
  }
}

constexpr DeviceLimits kLimits{{64, 64, 4}, UINT32_MAX, 1024, 1500, 64, 256};

TEST(WorkSizes, AreCheckedAgainstTheDeviceAndTheKernel) {
  const auto local_of = [](const char* global, const char* local,
                           std::array<std::uint64_t, 3> required = {}) {
    return outcome_of([&] {
      return extent_text(checked_sizes({parse_extent(global, "size"), parse_extent(local, "size")},
                                       {"k", {}, 128, required}, kLimits)
                             .local);
    });
  };
  EXPECT_EQ(local_of("64x64", "16, 8"), "16,8");
  EXPECT_EQ(local_of("64,64", "", {8, 8, 1}), "8,8");
  EXPECT_THAT(local_of("64,64", "4,4", {8, 8, 1}), HasSubstr("requires the local size 8,8"));
  EXPECT_THAT(local_of("64,64", "16,16"), HasSubstr("limit of 128 work-items"));
  EXPECT_THAT(local_of("8,8,8", "1,1,8"), HasSubstr("limit of 4 in dimension 2"));
  EXPECT_THAT(local_of("100", "64"), HasSubstr("the next multiple of 64 is 128"));
  EXPECT_THAT(local_of("8,8", "8"), HasSubstr("number of dimensions"));
  EXPECT_THAT(local_of("0", ""), HasSubstr("no work-items"));
  EXPECT_THAT(local_of("8", "0"), HasSubstr("no work-items"));
  EXPECT_THAT(local_of("4294967296", ""), HasSubstr("largest index"));
  EXPECT_THAT(local_of("1,1,1,1", ""), HasSubstr("one to three"));
  EXPECT_EQ(legal_groups({6, 2}, {"k", {}, 4}, kLimits),
            (std::vector<Extent>{{1, 1}, {1, 2}, {2, 1}, {3, 1}, {2, 2}}));
}

TEST(Arguments, StayWithinTheDevicesMemory) {
  const auto integer = cl_type_named("int");
  const KernelOutline kernel{"k",
                             {{"a", "global int*", ParameterKind::Buffer, integer},
                              {"b", "global int*", ParameterKind::Buffer, integer},
                              {"c", "constant int*", ParameterKind::Buffer, integer, false, true}}};
  const auto made = [&](const char* a, const char* b, const char* c) {
    ArraySources sources;
    return outcome_of([&] {
      return std::to_string(
          recording_of({.steps = {{.global = "1", .arguments = {{"a", a}, {"b", b}, {"c", c}}}}},
                       {{{kernel}, kLimits}}, sources)
              .steps[0]
              .arguments.size());
    });
  };
  EXPECT_EQ(made("zeros:256", "null", "zeros:16"), "3");
  EXPECT_THAT(made("zeros:257", "1", "1"), HasSubstr("argument a (global int*): 257 elements"));
  EXPECT_THAT(made("zeros:256", "zeros:256", "1"),
              HasSubstr("argument b (global int*): the buffers so far take 2 KiB"));
  EXPECT_THAT(made("1", "1", "zeros:17"), HasSubstr("limit of 64 B"));
}

TEST(Defaults, FollowTheSizesTheNamesAndTheSourcesComments) {
  const auto integer = cl_type_named("int");
  const KernelOutline kernel{"k",
                             {{"a", "", ParameterKind::Buffer, integer, true},
                              {"b", "", ParameterKind::Buffer, integer, true},
                              {"height", "", ParameterKind::Value, integer},
                              {"gain", "", ParameterKind::Value, integer}}};
  const Launch launch{
      .programs = {{{.source = "// clscope: --arg gain=7\n// clscope: --kernel other --arg gain=9\n"}}}};
  EXPECT_EQ(default_step(launch, {.global = "8,4"}, {{kernel}}).arguments,
            (std::map<std::string, std::string>{
                {"a", "range:8x4"}, {"b", "zeros:8x4"}, {"height", "4"}, {"gain", "7"}}));
}

std::string compared(const char* type, const char* actual, const char* expected, double tolerance) {
  return compare_with({{"out", array_of(actual, type), true}}, {{0, array_of(expected, type)}}, tolerance, {})
      .arrays.at(0)
      .summary();
}

TEST(Comparison, NamesTheFirstAndTheLargestDifference) {
  EXPECT_EQ(compared("float2", "1,2,3,4,5,1000", "1,2.5,3,8,5,1005", 0.01),
            "out: 2 of 6 values differ\nfirst: out[0].y = 2, expected 2.5 (off by 0.5)\nlargest: out[1].y = "
            "4, expected 8 (off by 4)");
  EXPECT_EQ(compared("float", "nan,inf,0.1", "nan,inf,0.1", 0), "out: 3 values, all equal");
  EXPECT_THAT(compared("float", "nan,1", "1,inf", 1e9), HasSubstr("2 of 2 values differ"));
  EXPECT_THAT(compared("long", "9223372036854775807", "9223372036854775806", 1e-5),
              HasSubstr("1 of 1 value differs"));
  EXPECT_EQ(compared("int", "1,2", "1", 0), "out: 2 in place of 1 value");
}

TEST(Findings, AreReadFromEachDriversLog) {
  const std::vector<Finding> findings = findings_in_build_log(
      "warning: /c/tempfile_x.cl:3:5: unused\n<kernel>:2:9: error: no 'a: b'\n  a = \"error: \";\nerror: "
      "./h.h:7:1: bad\n",
      {});
  EXPECT_EQ(with_own_name("error: /c/tempfile_x.cl:3:5: a\nIn file included from input.cl:1:\n<kernel>:2:9: "
                          "error: b\nh.h:1:1: c",
                          "k.cl"),
            "error: k.cl:3:5: a\nIn file included from k.cl:1:\nk.cl:2:9: error: b\nh.h:1:1: c");
  std::string text;
  for (const Finding& finding : findings) text += finding.text("k.cl") + "\n";
  EXPECT_EQ(text, "k.cl:3:5: warning: unused\nk.cl:2:9: error: no 'a: b'\n./h.h:7:1: error: bad\n");
  EXPECT_EQ(include_line("\n\n\n#include \"h.h\"\n", findings.back().location.file), 4);
}

TEST(Findings, InJoinedSourcesAreOnTheirOwnLinesAlsoWhereTheDriverCountsThemAll) {
  const char* const source = "a\n#line 1 \"lib.cl\"\nb\nc\n#line 1 \"input.cl\"\nd";
  EXPECT_EQ(with_line_directives("<kernel>:1:2: x\n<kernel>:4:26: y\n<kernel>:6:1: z <kernel>", source),
            "<kernel>:1:2: x\nlib.cl:2:26: y\ninput.cl:1:1: z <kernel>");
}

TEST(LaunchFile, OpensVersionOneAndWritesItAgain) {
  const Launch launch = open_launch(fixtures() / "version1.cllaunch");
  EXPECT_EQ(launch.programs[0].main.source, read_file(fixtures() / "scale.cl"));
  EXPECT_EQ(launch.steps[0].arguments.at("in"), "@fares.csv:fare");
  EXPECT_EQ(launch.programs[0].main.options, "-DBIAS=1");
  EXPECT_EQ(launch.steps[0].local + " " + launch.steps[0].kernel, "2 scale");
  EXPECT_EQ(launch.time_limit_seconds, 120);

  const test::ScratchFolder elsewhere;
  Launch edited = launch;
  edited.programs[0].main.source += "// unsaved\n";
  save_launch(edited, elsewhere.path() / "a.cllaunch");
  EXPECT_TRUE(open_launch(elsewhere.path() / "a.cllaunch") == edited);
}

TEST(LaunchFile, RefusesNewerDamagedAndBinaryFiles) {
  const test::ScratchFolder folder;
  const auto source_of = [&](const std::string& name, std::string_view content) {
    return outcome_of([&] { return open_launch(folder.write(name, content)).programs[0].main.source; });
  };
  EXPECT_THAT(source_of("a.cllaunch", R"({"format": "clscope-launch", "version": 3})"),
              HasSubstr("newer clscope"));
  EXPECT_THAT(source_of("a.cllaunch", R"({"format": "clscope-launch", "vers)"), HasSubstr("line 1"));
  EXPECT_THAT(
      source_of("a.cllaunch", R"({"format": "clscope-launch", "version": 2, "source": "", "timeout": -1})"),
      HasSubstr("timeout is negative"));
  EXPECT_THAT(source_of("a.cllaunch",
                        R"({"format": "clscope-launch", "version": 2, "source": "", "data": {"a": "KLUv"}})"),
              HasSubstr("data are damaged"));
  EXPECT_THAT(
      source_of("a.cllaunch", R"({"format": "clscope-launch", "version": 2, "source": "", "program": 1})"),
      HasSubstr("names a program"));
  EXPECT_THAT(source_of("a.cllaunch", "[]"), HasSubstr("not a saved launch"));
  EXPECT_THAT(source_of("a.cllaunch", R"({"format": "clscope-launch", "version": 1, "file": "gone.cl"})"),
              HasSubstr("gone.cl"));
  EXPECT_THAT(source_of("a.cl", std::string("\177ELF\2\1\0\0\0\0\3\4", 12)), HasSubstr("binary file"));
  EXPECT_EQ(source_of("a.cl", "// caf\xe9"), "// café");
  EXPECT_THAT(source_of("a.cl", "\xef\xbb\xbf\n// caf\xe9"), HasSubstr("line 2 is not utf-8"));
  EXPECT_EQ(source_of("a.cl", std::string("\xff\xfe/\0/\0", 6)), "//");
}

TEST(LaunchFile, ASourceGoesByItsFilesName) {
  const char* const json =
      R"({"format": "clscope-launch", "version": 1, "name": "blur.cl", "file": "notes.txt", "source": ""})";
  EXPECT_EQ(launch_from_json(json, "/").programs[0].main.routine, "notes.txt");
}

TEST(SourceFile, BytesThatWereNotEditedStayAsTheyWere) {
  using std::string_literals::operator""s;
  const auto saved = [](const std::string& bytes) {
    std::string text = source_text(bytes, "k.cl");
    EXPECT_EQ(encoded_like(text, bytes), bytes);
    return encoded_like(text.replace(text.find('1'), 1, "2"), bytes);
  };
  // Shift-JIS, with bytes that Windows-1252 lacks; Latin-1 beside UTF-8; a byte-order mark; UTF-16.
  EXPECT_EQ(saved("int a = 1; // \x93\xfa\x96\x7b\x81\x8d\r\n// \x90\x9d"),
            "int a = 2; // \x93\xfa\x96\x7b\x81\x8d\r\n// \x90\x9d");
  EXPECT_EQ(saved("// caf\xe9\n1 // caf\xc3\xa9\n// caf\xc3\xa9\n"),
            "// caf\xe9\n2 // caf\xc3\xa9\n// caf\xc3\xa9\n");
  EXPECT_EQ(saved("\xef\xbb\xbf"
                  "1"),
            "\xef\xbb\xbf"
            "2");
  EXPECT_EQ(saved("\xff\xfe"
                  "1\0\xe5\x65"s),
            "\xff\xfe"
            "2\0\xe5\x65"s);
}

TEST(BuildOptions, AreUnusualWhereverADriverMightSplitThem) {
  EXPECT_THAT(unusual_options("-D A=-1 -I \"my headers\"\n-cl-std=CL2.0 -cl-nv-verbose -w -DB='a b'"),
              testing::IsEmpty());
  for (const char* options : {"-DX\t-dependency-file\tv", "-DX\n-MD", "-DX=\"a -o v\"", "-I -load", "@more",
                              "\"-Xclang\"", "-D\"X\v-o\"", "-cl-std=CL1.2\f-o", "\\-o", "-save-temps"})
    EXPECT_THAT(unusual_options(options), testing::Not(testing::IsEmpty())) << options;
}

TEST(Expression, HasThePrecedenceOfC) {
  const Symbols symbols{{"N", "100u"}, {"TS", "1 << 4"}, {"nx", "3"}, {"A", "A+1"}};
  EXPECT_EQ(evaluate_integer("(N+TS-1)/TS*TS", symbols), 112);
  EXPECT_EQ(evaluate_integer("1 + 2*3 == 7 && !0 ? max(-2, N % 7) : 1/0", symbols), 2);
  EXPECT_EQ(parse_extent("nxxTS, min(2, 3)", "size", symbols), (Extent{3, 16, 2}));
  for (const char* wrong : {"A", "1 1", "(1", "1<<62<<2", "B", ""})
    EXPECT_THROW(evaluate_integer(wrong, symbols), LaunchError) << wrong;
}

}  // namespace
}  // namespace clscope
