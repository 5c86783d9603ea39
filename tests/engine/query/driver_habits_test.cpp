// Queries on the test driver, as it imitates what the specification allows and real drivers do.
#include <gmock/gmock.h>

#include "engine/console/source_location.h"
#include "engine/devices/device_directory.h"
#include "engine/opencl/handles.h"
#include "engine/opencl/program.h"
#include "engine/table/encode.h"
#include "tests/engine/query/engine_setups.h"
#include "tests/engine/query/oracle/comparison.h"
#include "tests/support/test_context.h"
#include "tests/support/test_drivers.h"

namespace clscope::test {
namespace {

// Its one column is n.
TablePtr table_of(std::uint64_t rows, Type type, const std::function<std::int64_t(std::uint64_t)>& ordinal) {
  return encode_table(rows, {{.name = "n", .type = type, .read = [=](std::uint64_t row, auto ordinals, auto) {
                                for (std::int64_t& each : ordinals) each = ordinal(row++);
                              }}});
}

TablePtr row_numbers(std::uint64_t rows) {
  return table_of(rows, Type::Integer, [](std::uint64_t row) { return static_cast<std::int64_t>(row); });
}

class DriverHabits : public testing::Test {
 protected:
  void SetUp() override {
    if (test_device().platform.find("Portable") == std::string::npos)
      GTEST_SKIP() << "the test driver works through PoCL";
  }

  // The cache tells devices apart by their names.
  std::shared_ptr<Context> gpu(const std::string& name, const std::string& habits) {
    return std::make_shared<Context>(
        open_device({drivers_.add(name, "device " + name + "\ntype gpu\n" + habits)}));
  }

  void use(const std::shared_ptr<Context>& device, QuerySettings settings = {.fusion = Fusion::Never}) {
    engine = make_engine({.settings = settings});
    engine->use_devices({device});
  }

  std::string first_row(const std::string& sql) { return row_text(rows_of(*engine, sql).at(0)); }

  std::unique_ptr<QueryEngine> engine;

 private:
  TestDrivers drivers_;
};

TEST_F(DriverHabits, NoArgumentIsANullBuffer) {
  const auto device = gpu("Strict", "refuse_null_buffers");
  for (const Packing packing : {Packing::Never, Packing::Always}) {
    use(device, {.fusion = Fusion::Never, .packing = packing});
    engine->add_table("t", row_numbers(1000));
    EXPECT_EQ(first_row("SELECT n % 2, sum(n) FROM t GROUP BY 1 ORDER BY 1"), "0 | 249500");
    EXPECT_EQ(first_row("SELECT n * 2 FROM t WHERE n = 7"), "14");
  }
}

TEST_F(DriverHabits, AWorkGroupIsNoLargerThanItsKernelAllows) {
  use(gpu("Cramped", "kernel_group_limit 48"));
  engine->add_table("t", row_numbers(10'000));
  EXPECT_EQ(first_row("SELECT n % 2, sum(n) FROM t WHERE n < 1000 GROUP BY 1 ORDER BY 1"), "0 | 249500");
}

TEST_F(DriverHabits, TablesCountAgainstAGpusUnifiedMemory) {
  use(gpu("Strict", "memory 4000000\ncount_allocations\nu32 0x1035 1"));
  for (const char* name : {"a", "b", "c", "d", "e"}) {
    engine->add_table(name, row_numbers(400'000));  // about 1 MB
    EXPECT_EQ(first_row(std::string("SELECT count(*) FROM ") + name + " WHERE n < 1234"), "1234");
  }
}

TEST_F(DriverHabits, ASmallGpuGetsLaunchesThatItsWatchdogAllows) {
  use(gpu("Strict", "units 1\nwatchdog 1100000"));
  engine->add_table("t", row_numbers(1'200'000));
  EXPECT_EQ(first_row("SELECT count(*) FROM t WHERE n >= 1000"), "1199000");
}

TEST_F(DriverHabits, AnEmulatedGpuIsGivenNoLoopThatItWouldCutShort) {
  use(gpu("Strict", "type cpu\nu32 0x1038 1"));  // no vectors, as llvmpipe
  engine->add_table("t", row_numbers(1000));
  EXPECT_EQ(first_row("SELECT sum(n % 2) FROM t"), "500");
  std::string sum = "0";
  for (int i = 2; i < 42; ++i) sum += " + n / (n + " + std::to_string(i) + ")";
  EXPECT_THAT([&] { engine->bounds("SELECT count(*) FROM t WHERE " + sum + " > 1", 64); },
              testing::ThrowsMessage<Unsupported>(testing::HasSubstr("cuts loops short")));
}

TEST_F(DriverHabits, ACastKeepsADenormalFloat) {
  use(gpu("Flushing", "flush_denormals"));
  engine->add_table("t", table_of(2, Type::Float, [](std::uint64_t row) {
                      return float_ordinal(row == 0 ? 0x1.4p-148 : 0x1.cp-148);  // 2.5 and 3.5 of the least
                    }));
  EXPECT_EQ(first_row("SELECT sum(CAST(n AS REAL)::DOUBLE / 1.401298464324817e-45) FROM t"), "6.0");
}

TEST_F(DriverHabits, AnErrorIsPlacedInTheSourceWhateverTheDriverCallsIt) {
  int count = 0;
  for (const std::string name : {"BC-src-code", "clvk-1ArlBH/source.cl", "source"}) {
    const auto device = gpu("Naming" + std::to_string(++count), "source_name " + name);
    try {
      Program::compile(*device, "k", "\nkernel void k() { nothing; }", "", {}, false);
      ADD_FAILURE() << "it was built";
    } catch (const BuildError& error) {
      ASSERT_THAT(error.log(), testing::StartsWith(name + ":2:"));
      EXPECT_EQ(find_source_location(error.log()), (SourceLocation{"", 2, 19}));
    }
  }
}

}  // namespace
}  // namespace clscope::test
