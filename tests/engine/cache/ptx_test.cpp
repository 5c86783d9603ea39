// Machine code made from PTX does what the source does. It needs an NVIDIA device.
#include "tests/engine/cache/cache_fixture.h"

namespace clscope::test {
namespace {

// Each thing that the driver passes to a kernel in a way of its own, and a division, which is a call.
constexpr const char* kEverything = R"(
constant int primes[4] = {3, 5, 7, 11};
kernel void everything(global long* out, constant long* in, local long* shared, int4 vector) {
  const size_t own = get_local_id(0);
  shared[own] = in[own] / primes[own];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0) - get_global_offset(0)] =
      shared[3 - own] + get_global_id(0) * vector.y + get_num_groups(0) * vector.w;
})";

TEST(Ptx, ItsMachineCodeGivesTheRightResult) {
  const Context& context = test_context();
  if (!context.has_extension("cl_nv_device_attribute_query")) GTEST_SKIP() << "the device is not NVIDIA's";
  const Program compiled = Program::compile(context, "everything", kEverything, "");
  const std::string code = compiled.machine_code(compiled.binary(), "");
  ASSERT_THAT(code, testing::StartsWith("\177ELF"));
  EXPECT_EQ(compiled.machine_code(compiled.binary(), "-cl-nv-maxrregcount=32"), "");

  std::array<std::int64_t, 4> in{3'000'000'000'000, 50, 140, 330};
  std::array<std::int64_t, 8> out{};
  const Buffer input(context, sizeof in, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, in.data());
  const Buffer output(context, sizeof out);
  Kernel kernel = Program::load(context, code, "", compiled.facts()).kernel("everything");
  kernel.set_all(output, input, LocalBytes{sizeof in}, cl_int4{{0, 100, 0, 10'000}});
  Queue queue(context);
  queue.launch(kernel, {8}, {4}, {12});
  queue.read(output, 0, sizeof out, out.data());
  EXPECT_THAT(out, testing::ElementsAre(21'230, 21'320, 21'410, 1'000'000'021'500, 21'630, 21'720, 21'810,
                                        1'000'000'021'900));
}

}  // namespace
}  // namespace clscope::test
