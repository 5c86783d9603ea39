#include "engine/opencl/handles.h"

#include <gmock/gmock.h>

#include "engine/cache/program_cache.h"
#include "engine/devices/overhead.h"
#include "tests/engine/opencl/allocation_count.h"
#include "tests/support/test_context.h"

namespace clscope {
namespace {

using test::test_context;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kSource = R"(
typedef struct { int a; int b; int c; } triple;
kernel void mix_up(global int* out, int scalar, int4 vector, local int* scratch, long wide, triple fields) {
  scratch[0] = scalar + vector.w;
  out[0] = scratch[0] + (int)(wide >> 32) + fields.c;
}
kernel void where(global int* out) {
  out[get_global_id(0) + 4 * get_global_id(1) + 16 * get_global_id(2)] = get_work_dim() * 100 + get_local_size(0);
}
kernel void is_null(global int* out, global int* maybe) { out[0] = maybe == 0; }
)";

struct Triple {
  int a, b, c;
};

// The parameter says whether the program comes from its binary, where drivers lose the names.
class Handles : public testing::TestWithParam<bool> {
 protected:
  Handles() { queue.fill_zero(out, 0, out.bytes()); }

  static Kernel kernel(const std::string& name) {
    static const Program compiled = Program::compile(test_context(), "test", kSource, "");
    static const Program loaded = Program::load(test_context(), compiled.binary(), "", compiled.facts());
    return (GetParam() ? loaded : compiled).kernel(name);
  }

  std::vector<int> contents(std::size_t first = 0, std::size_t count = 64) {
    std::vector<int> values(count, -1);
    queue.read(out, first * sizeof(int), count * sizeof(int), values.data());
    return values;
  }

  Queue queue{test_context(), true};
  Buffer out{test_context(), 64 * sizeof(int)};
};
INSTANTIATE_TEST_SUITE_P(, Handles, testing::Bool(),
                         [](const auto& info) { return info.param ? "FromBinary" : "FromSource"; });

template <class... Parts>
auto FailsWith(Parts... parts) {
  return ThrowsMessage<Error>(AllOf(HasSubstr(parts)...));
}

TEST_P(Handles, EveryKindOfArgumentReachesATask) {
  Kernel mix = kernel("mix_up");
  mix.set_all(out, 1, cl_int4{{0, 0, 0, 20}}, LocalBytes{16}, cl_long{300} << 32, Triple{0, 0, 4000});
  queue.task(mix);
  EXPECT_THAT(contents(0, 2), ElementsAre(4321, 0));
}

TEST_P(Handles, AnEmptyBufferIsANullPointer) {
  Kernel is_null = kernel("is_null");
  is_null.set_all(out, Buffer());
  queue.task(is_null);
  EXPECT_THAT(contents(0, 1), ElementsAre(1));
}

TEST_P(Handles, AWrongArgumentIsRefusedByKernelIndexNameAndStatus) {
  Kernel mix = kernel("mix_up");
  EXPECT_THAT([&] { mix.set(1, 1.0); },
              FailsWith("mix_up", "argument 1", "int scalar", "8 bytes", "CL_INVALID_ARG_SIZE"));
  EXPECT_THAT([&] { mix.set(2, 1); }, FailsWith("argument 2", "int4 vector", "CL_INVALID_ARG_SIZE"));
  EXPECT_THAT([&] { mix.set(3, LocalBytes{0}); }, FailsWith("argument 3", "scratch", "CL_INVALID_ARG_SIZE"));
  EXPECT_THAT([&] { mix.set_bytes(5, &mix, 0); }, FailsWith("argument 5", "fields", "CL_INVALID_ARG_SIZE"));
  EXPECT_THAT([&] { mix.set(6, 1); }, FailsWith("argument 6", "there are 6", "CL_INVALID_ARG_INDEX"));
  EXPECT_THAT([&] { mix.set(1000, 1); }, FailsWith("argument 1000", "CL_INVALID_ARG_INDEX"));
}

TEST_P(Handles, EightBytesAndABufferAreNotMistakenForEachOther) {
  Kernel mix = kernel("mix_up");
  EXPECT_THAT([&] { mix.set(0, cl_long{1234}); }, FailsWith("argument 0", "out", "CL_INVALID_ARG_VALUE"));
  EXPECT_THAT([&] { mix.set(4, out); }, FailsWith("argument 4", "long wide", "a buffer"));
  EXPECT_THAT([&] { mix.set(3, out); }, FailsWith("argument 3", "a buffer"));
  EXPECT_THAT([&] { mix.set(0, LocalBytes{8}); }, FailsWith("argument 0", "local memory"));
}

TEST_P(Handles, RangesOfOneToThreeDimensionsHonourOffsetsAndLocalSizes) {
  Kernel where = kernel("where");
  where.set(0, out);
  queue.launch(where, {2}, {2}, {1});
  queue.launch(where, {2, 1}, {1, 1}, {2, 3});
  queue.launch(where, {1, 1, 2}, cl::NullRange, {3, 0, 2});
  std::vector<int> expected(64);
  expected[1] = expected[2] = 102;
  expected[14] = expected[15] = 201;
  expected[35] = expected[51] = 301;
  EXPECT_EQ(contents(), expected);
}

TEST_P(Handles, ARefusedLaunchNamesTheKernelAndTheSizes) {
  Kernel where = kernel("where");
  EXPECT_THAT([&] { queue.launch(where, {4}); }, FailsWith("where", "CL_INVALID_KERNEL_ARGS"));
  where.set(0, out);
  EXPECT_THAT([&] { queue.launch(where, {4}, {3}); },
              FailsWith("global size 4", "local size 3", "CL_INVALID_WORK_GROUP_SIZE"));
  EXPECT_THAT([&] { queue.launch(where, {4, 2}, {2}); }, FailsWith("4x2", "CL_INVALID_WORK_DIMENSION"));
  EXPECT_THAT([&] { kernel("nowhere"); }, FailsWith("nowhere", "mix_up"));
}

TEST_P(Handles, SettingArgumentsAndEnqueueingAllocateNothing) {
  Kernel mix = kernel("mix_up");
  Event last;
  const std::array<Event, 3> empty_entries;
  const auto calls = [&] {
    mix.set_all(out, 1, cl_int4{}, LocalBytes{16}, cl_long{}, Triple{});
    queue.launch(mix, {1}, {1});
    queue.launch(mix, {1}, {1}, {0}, {.after = empty_entries, .event = &last});
    queue.task(mix, {.after = {&last, 1}});
    queue.finish();
  };
  calls();  // the driver's first launch may allocate
  const std::size_t before = test::allocations_on_this_thread();
  for (int round = 0; round < 20; ++round) calls();
  EXPECT_EQ(test::allocations_on_this_thread(), before);
  contents();
  EXPECT_GT(test::allocations_on_this_thread(), before) << "the count sees a vector";
}

TEST_P(Handles, AnEventCarriesItsProfile) {
  Kernel where = kernel("where");
  where.set(0, out);
  Event event;
  queue.launch(where, {4}, {2}, {}, {.event = &event});
  const Profile profile = event.profile();
  EXPECT_LE(profile.queued, profile.submitted);
  EXPECT_LE(profile.submitted, profile.started);
  EXPECT_LT(profile.started, profile.ended);

  Queue plain(test_context());
  plain.task(where, {.event = &event});
  EXPECT_THAT([&] { event.profile(); },
              ThrowsMessage<OpenClError>(HasSubstr("CL_PROFILING_INFO_NOT_AVAILABLE")));
}

TEST(Transfers, TouchOnlyTheirRange) {
  Queue queue(test_context());
  const Buffer buffer(test_context(), 16);
  std::array<char, 16> bytes{};
  queue.write(buffer, 0, 16, "abcdefghijklmnop");
  queue.write(buffer, 2, 3, "XYZ", Blocking::No);
  queue.fill_zero(buffer, 7, 3);
  queue.copy(buffer, 0, buffer, 13, 2);
  queue.write(buffer, 16, 0, nullptr);
  Event read;
  queue.read(buffer, 1, 15, bytes.data(), Blocking::No, {.event = &read});
  queue.flush();
  read.wait();
  EXPECT_EQ(std::string_view(bytes.data(), 16), std::string_view("bXYZfg\0\0\0klmabp\0", 16));

  EXPECT_THAT([&] { queue.read(buffer, 9, 8, bytes.data()); }, FailsWith("8 bytes at offset 9", "16 bytes"));
  EXPECT_THAT([&] { queue.write(buffer, SIZE_MAX, 2, "ab"); }, FailsWith("writing", "CL_INVALID_VALUE"));
  EXPECT_THAT([] { Buffer(test_context(), 0); }, FailsWith("0 bytes", "CL_INVALID_BUFFER_SIZE"));
}

TEST(WaitLists, HoldBackEveryKindOfCommandAndSkipEmptyEntries) {
  const Buffer buffer(test_context(), 8);
  int value = 0;
  const std::vector<std::function<void(Queue&, Sync)>> commands{
      [&](Queue& queue, Sync sync) { queue.write(buffer, 0, 4, &value, Blocking::No, sync); },
      [&](Queue& queue, Sync sync) { queue.read(buffer, 0, 4, &value, Blocking::No, sync); },
      [&](Queue& queue, Sync sync) { queue.fill_zero(buffer, 0, 4, sync); },
      [&](Queue& queue, Sync sync) { queue.copy(buffer, 0, buffer, 4, 4, sync); },
      [&](Queue& queue, Sync sync) { queue.barrier(sync); },
      [&](Queue& queue, Sync sync) { queue.marker(sync); }};
  for (const std::size_t entries : {3, 40}) {
    for (const auto& command : commands) {
      Queue queue(test_context());
      Queue other(test_context());
      cl::UserEvent gate(test_context().handle());
      std::vector<Event> after(entries);
      after[entries - 2] = Event(gate);
      std::array<Event, 2> done;
      command(queue, {after, &done[1]});
      queue.flush();
      other.marker();
      other.finish();
      EXPECT_GT(done[1].handle().getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_RUNNING);
      gate.setStatus(CL_COMPLETE);
      wait_for(done);
      EXPECT_EQ(done[1].handle().getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_COMPLETE);
    }
  }
}

TEST(Programs, ABuildErrorCarriesItsLog) {
  try {
    Program::compile(test_context(), "broken", "kernel void k() {\n  missing_name = 1;\n}", "");
    FAIL();
  } catch (const BuildError& error) {
    EXPECT_THAT(error.log(), AllOf(HasSubstr(":2:3"), HasSubstr("missing_name")));
    EXPECT_THAT(error.what(),
                AllOf(HasSubstr("broken"), HasSubstr("CL_BUILD_PROGRAM_FAILURE"), HasSubstr(error.log())));
  }
}

TEST(Signatures, KnowTheSizesOfBuiltInTypes) {
  EXPECT_EQ(builtin_type_bytes("uchar"), sizeof(cl_uchar));
  EXPECT_EQ(builtin_type_bytes("float3"), sizeof(cl_float3));
  EXPECT_EQ(builtin_type_bytes("long16"), sizeof(cl_long16));
  for (const char* other : {"", "real", "int*", "int5", "integer"})
    EXPECT_EQ(builtin_type_bytes(other), 0) << other;
}

TEST(Overhead, TimesBothCallsInAllThreeWays) {
  ProgramCache cache;
  const Overhead overhead = measure_overhead(test_context(), cache);
  ASSERT_EQ(overhead.cases.size(), 2);
  for (const OverheadCase& measured : overhead.cases) {
    for (const CallTime& time : {measured.raw_c, measured.clhpp, measured.handles}) {
      EXPECT_GT(time.low, 0);
      EXPECT_LE(time.low, time.median);
      EXPECT_LE(time.median, time.high);
    }
  }
  const Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(measure_overhead(test_context(), cache, cancelled), Cancelled);
}

}  // namespace
}  // namespace clscope
