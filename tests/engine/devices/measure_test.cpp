#include <gmock/gmock.h>

#include <fstream>

#include "engine/cache/program_cache.h"
#include "engine/devices/measure/bandwidth.h"
#include "engine/devices/measure/measure_device.h"
#include "engine/opencl/embedded_files.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/mapped_file.h"
#include "tests/engine/devices/scanning.h"
#include "tests/support/test_context.h"

namespace clscope::test {
namespace {

using testing::HasSubstr;

MeasureOptions brief() { return {.largest_buffer = 256 << 10, .sample_seconds = 0.0005}; }

TEST(Measure, AFigureIsTheMedianWithTheTenthAndNinetiethPercentile) {
  EXPECT_EQ(figure_of(Quantity::Fp32, 0, {10, 0, 9, 1, 8, 2, 7, 3, 6, 4, 5}),
            (Figure{Quantity::Fp32, 0, 5, 1, 9}));
  EXPECT_EQ(figure_of(Quantity::Fp32, 0, {3}), (Figure{Quantity::Fp32, 0, 3, 3, 3}));
}

TEST(Measure, GivesEveryQuantityThatTheDeviceSupports) {
  ProgramCache cache;
  std::vector<double> fractions;
  const Progress progress([&](std::string_view, double fraction) { fractions.push_back(fraction); });
  const Measurements figures = measure_device(cache, test_context(), test_device(), progress, brief());
  for (const QuantityNames& names : kQuantities) {
    const bool optional = names.quantity == Quantity::Fp64 || names.quantity == Quantity::Fp16;
    EXPECT_EQ(headline(figures, names.quantity) != nullptr,
              !optional || test_device().has_extension("cl_khr_" + std::string(names.key)))
        << names.key;
  }
  for (const Figure& figure : figures)
    EXPECT_TRUE(0 < figure.low && figure.low <= figure.median && figure.median <= figure.high);
  EXPECT_EQ(fractions.size(), figures.size());
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
}

TEST(Measure, TheArithmeticKernelRunsTwelveChainsOfMultiplyAdds) {
  ProgramCache cache;
  const ProgramSource source{"measure_arithmetic", "u32",
                             std::string(embedded_file("kernels/measure_arithmetic.cl")),
                             "-DSCALAR=uint -DVECTOR=uint"};
  Kernel kernel = cache.get(test_context(), source)->kernel("multiply_add");
  std::array<cl_uint, 13> starts{};
  for (cl_uint i = 0; i < starts.size(); ++i) starts[i] = i;
  const Buffer input(test_context(), sizeof starts, CL_MEM_COPY_HOST_PTR, starts.data());
  const Buffer output(test_context(), sizeof(cl_uint));
  kernel.set_all(input, 7.0F, cl_uint{1}, output);
  Queue queue(test_context());
  queue.task(kernel);
  cl_uint sum = 0;
  queue.read(output, 0, sizeof sum, &sum);
  cl_uint expected = 0;
  for (cl_uint chain = 0; chain < 12; ++chain) {
    cl_uint x = chain;
    for (int step = 0; step < 32; ++step) x = x * x + 7;
    expected += x;
  }
  EXPECT_EQ(sum, expected);
}

// The ICD loader has started without these drivers, so this also shows that a late one works.
class MeasureOnTestDriver : public testing::Test {
 protected:
  void open(const std::string& description) {
    test_context();
    drivers.add("late", description);
    device = scan(drivers).devices.at(0);
    context.emplace(open_device(device.address));
  }

  TestDrivers drivers;
  DeviceInfo device;
  std::optional<Context> context;
  ProgramCache cache;
};

TEST_F(MeasureOnTestDriver, StopsWhenCancelledAndWhenTheDeviceIsLost) {
  open("device Fragile\ntype gpu\nlose_after 4");
  const Progress cancelled;
  MeasureOptions options = brief();
  options.on_step = [&](auto&&...) { cancelled.cancel(); };
  EXPECT_THROW(measure_device(cache, *context, device, cancelled, options), Cancelled);
  EXPECT_THAT(failure_of([&] { measure_device(cache, *context, device, {}, brief()); }),
              HasSubstr("CL_OUT_OF_RESOURCES"));
}

TEST_F(MeasureOnTestDriver, TheQuickBandwidthIsRememberedInANoteOfVersion1) {
  open("device Small\nmemory 4194304");
  const ScratchFolder scratch;
  const ScopedVariable notes("CLSCOPE_CACHE_DIR", scratch.path().c_str());
  EXPECT_FALSE(remembered_bandwidth(device));
  const double measured = quick_bandwidth(cache, *context, device);
  EXPECT_GT(measured, 0);
  EXPECT_EQ(remembered_bandwidth(device), measured);

  const std::filesystem::path note = std::filesystem::directory_iterator(scratch.path() / "devices")->path();
  std::ofstream(note) << read_file(source_folder() / "tests/engine/devices/fixtures/note_v1");
  EXPECT_EQ(quick_bandwidth(cache, *context, device), 40e9);
  std::ofstream(note) << "clscope device note 2\nbandwidth 1 2 3 4\n";
  EXPECT_FALSE(remembered_bandwidth(device));
}

}  // namespace
}  // namespace clscope::test
