// What the engine promises besides right values: paging, cancelling, memory, and surviving a device's
// failure.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <malloc.h>

#include <cmath>

#include <thread>
#include "engine/cache/program_cache.h"
#include "engine/devices/device_directory.h"
#include "engine/export/row_export.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/paths.h"
#include "engine/table/encode.h"
#include "tests/engine/query/engine_setups.h"
#include "tests/engine/query/oracle/comparison.h"
#include "tests/engine/query/oracle/random_tables.h"
#include "tests/support/test_context.h"
#include "tests/support/test_drivers.h"

namespace clscope::test {
namespace {

using testing::HasSubstr;

// Row r has id = r, scattered = r * 7919 % rows (a permutation unless 7919 divides rows), and a float.
TablePtr counting_table(std::int64_t rows) {
  const auto source = [](const char* name, Type type, auto ordinal) {
    return ColumnSource{.name = name, .type = type, .read = [=](std::uint64_t row, auto ordinals, auto) {
                          for (std::int64_t& each : ordinals)
                            each = ordinal(static_cast<std::int64_t>(row++));
                        }};
  };
  return encode_table(
      rows,
      {source("id", Type::Integer, [](std::int64_t row) { return row; }),
       source("scattered", Type::Integer, [=](std::int64_t row) { return row * 7919 % rows; }),
       source("wave", Type::Float, [](std::int64_t row) {
         return float_ordinal(std::ldexp(std::sin(static_cast<double>(row)), static_cast<int>(row % 60)));
       })});
}

std::unique_ptr<QueryEngine> engine_with_rows(std::int64_t rows) {
  auto engine = make_engine({.settings = {.fusion = Fusion::Never}});
  engine->add_table("numbers", counting_table(rows));
  return engine;
}

std::string first_row(QueryEngine& engine, const std::string& sql) {
  return row_text(rows_of(engine, sql).at(0));
}

TEST(QueryEngine, AFloatSumIsTheSameInEverySetupAndOnEveryRun) {
  std::vector<std::string> sums;
  const TablePtr table = counting_table(30'011);
  for (const EngineSetup& setup : every_setup()) {
    const auto engine = make_engine(setup);
    engine->add_table("t", table);
    for (int run = 0; run < 3; ++run)
      sums.push_back(first_row(*engine, "SELECT sum(wave), avg(wave) FROM t WHERE scattered > 99"));
  }
  EXPECT_THAT(sums, testing::Each(sums.front()));
}

// Each run of 700 rows has doubles of one kind: from subnormal to huge, close together or far apart.
TEST(QueryEngine, AFusedFloatSumAgreesWithTheFixedKernelAtEveryExponent) {
  constexpr int kRun = 700;
  constexpr int kRuns = 160;
  std::vector<Value> ids;
  std::vector<Value> floats;
  for (int row = 0; row < kRun * kRuns; ++row) {
    const int run = row / kRun;
    const double wave = run % 3 == 0 ? std::sin(row) : (run % 3 == 1 ? 1 : -1) * (1.5 + std::sin(row) / 2);
    ids.emplace_back(Decimal{row});
    floats.emplace_back(row % 11 == 0 ? 0
                                      : std::ldexp(wave, run * 13 - 1074 + row % (1 + run % 40) - run % 40));
  }
  floats[kRun * 50 + 3] = HUGE_VAL;
  floats[kRun * 51 + 3] = std::nan("");
  const TablePtr table = encode_table(
      ids.size(), {source_of_values("id", Type::Integer, ids), source_of_values("x", Type::Float, floats)});
  const auto fixed = make_engine(both_forms().front());
  const auto fused = make_engine(fused_setups().front());
  fixed->add_table("t", table);
  fused->add_table("t", table);
  for (int run = 0; run < kRuns; ++run) {
    const std::string sql =
        fmt::format("SELECT sum(x), count(*) FROM t WHERE id BETWEEN {} AND {} AND id % 7 < id % 13",
                    run * kRun + 1, run * kRun + kRun - 2);
    EXPECT_EQ(first_row(*fused, sql), first_row(*fixed, sql)) << sql;
  }
}

TEST(QueryEngine, VisitsHeldAndProjectedRowsUpToTheLast) {
  const auto engine = engine_with_rows(3000);
  for (const char* sql : {"SELECT id, 1 FROM t", "SELECT id, count(*) FROM t GROUP BY 1"}) {
    const Answer answer = engine->answer(sql);
    std::string text;
    const auto note = [&](std::span<const Value> row) {
      text += to_text(row[0]) + ':' + to_text(row.back()) + ' ';
    };
    for (const std::uint64_t first : {5, 2999, 3000}) engine->for_each_row(answer, first, 2, note);
    EXPECT_EQ(text, "5:1 6:1 2999:1 ") << sql;
  }
}

TEST(QueryEngine, TheFirstRowsInOrderAreFoundOnBothSidesOfTheStartOfALargeChunk) {
  const auto engine = engine_with_rows(200'003);
  const auto ids = [&](const std::string& clauses) {
    std::string text;
    for (const Row& row : rows_of(*engine, "SELECT id FROM t " + clauses)) text += row_text(row) + ' ';
    return text;
  };
  EXPECT_EQ(ids("WHERE id < 2050 ORDER BY id DESC LIMIT 4"), "2049 2048 2047 2046 ");
  EXPECT_EQ(ids("WHERE id < 5000 ORDER BY id % 2047, id DESC LIMIT 4"), "4094 2047 0 4095 ");
  EXPECT_EQ(ids("ORDER BY id LIMIT 3 OFFSET 2040"), "2040 2041 2042 ");
  EXPECT_EQ(ids("ORDER BY id DESC LIMIT 2"), "200002 200001 ");
}

class ManyRows : public WithEngine {};

TEST_P(ManyRows, AnyPageOfAnAnswerCanBeFetched) {
  engine().add_table("t", counting_table(100'000));
  const Answer thirds = engine().answer("SELECT id FROM t WHERE id % 3 = 1");
  ASSERT_EQ(thirds.row_count, 33'333);
  EXPECT_EQ(difference(engine().fetch(thirds, 33'331, 10), {{"99994"}, {"99997"}}), "");
  EXPECT_EQ(difference(engine().fetch(thirds, 1365, 2), {{"4096"}, {"4099"}}), "");
  EXPECT_TRUE(engine().fetch(thirds, 40'000, 10).empty());
  const Answer sorted = engine().answer("SELECT scattered FROM t ORDER BY scattered DESC OFFSET 10");
  engine().add_table("t", counting_table(5));
  EXPECT_EQ(difference(engine().fetch(sorted, 70'000, 2), {{"29989"}, {"29988"}}), "")
      << "an answer outlives its table";
}

TEST_P(ManyRows, AsManyGroupsAsRowsAreKeptApart) {
  engine().add_table("t", counting_table(100'000));
  EXPECT_EQ(
      first_row(engine(), "SELECT count(DISTINCT scattered), count(DISTINCT wave), median(scattered) FROM t"),
      "100000 | 100000 | 49999.5");
  for (const char* key : {"scattered", "scattered * 1000003", "wave", "id, scattered"}) {
    std::vector<Row> rows =
        rows_of(engine(), fmt::format("SELECT sum(id), count(*) FROM t GROUP BY {}", key));
    ASSERT_EQ(rows.size(), 100'000) << key;
    std::vector<bool> seen(rows.size());
    for (const Row& row : rows) seen.at(static_cast<std::size_t>(to_double(row[0]))) = to_double(row[1]) == 1;
    EXPECT_EQ(std::ranges::count(seen, true), 100'000) << key;
  }
}

INSTANTIATE_TEST_SUITE_P(Fixed, ManyRows, testing::ValuesIn(every_setup()),
                         testing::PrintToStringParamName());

TEST(QueryEngine, NamesOutputsAsTheyWereWritten) {
  std::vector<std::string> names;
  for (const ResultColumn& column :
       engine_with_rows(3)
           ->answer("SELECT id, max(wave) AS Peak, sum(id + 1) FROM NUMBERS GROUP BY ID")
           .columns) {
    names.push_back(column.name);
  }
  EXPECT_THAT(names, testing::ElementsAre("id", "Peak", "sum(id + 1)"));
}

TEST(QueryEngine, PointsAtAMistypedColumn) {
  try {
    engine_with_rows(3)->answer("SELECT count(*) FROM t WHERE scatered > 1");
    FAIL();
  } catch (const SqlError& error) {
    EXPECT_THAT(error.what(), HasSubstr("scattered"));
    EXPECT_EQ(error.offset(), 29);
  }
}

TEST(QueryEngine, SaysThatAColumnsTextGoesInSingleQuotes) {
  const auto engine = engine_with_rows(3);
  add_tables(*engine, {{"rides", {{"payment", Type::Text, {std::string("card"), std::string("cash")}}}}});
  EXPECT_THAT([&] { engine->answer("SELECT * FROM rides WHERE payment = \"card\""); },
              testing::ThrowsMessage<SqlError>(HasSubstr("value of payment, put it in single quotes")));
}

TEST(QueryEngine, AnExportsProgressIsItsShareOfRowsWritten) {
  const auto engine = engine_with_rows(200'000);
  const Answer answer = engine->answer("SELECT * FROM t");
  std::vector<double> shares;
  const ScratchFolder folder;
  export_rows(*engine, answer, folder.path() / "all.csv", {}, {},
              Progress([&](std::string_view, double share) { shares.push_back(share); }));
  ASSERT_FALSE(shares.empty());
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.front(), 0);
  EXPECT_GT(shares.back(), 0.5);
}

TEST(QueryEngine, AnswersQueriesAtTheLimitsOfLengthAndNesting) {
  const auto engine = engine_with_rows(1000);
  std::string sum = "id";
  std::string list = "0";
  std::string alternatives = "id = 0";
  std::string branches;
  for (int i = 1; i < 190; ++i) sum += " + scattered";
  for (int i = 1; i < 10'000; ++i) list += fmt::format(",{}", i * 2);
  for (int i = 1; i < 1000; ++i) alternatives += fmt::format(" OR id = {}", i * 4);
  for (int i = 0; i < 100; ++i) branches += fmt::format(" WHEN id = {0} THEN {0}", i);
  EXPECT_EQ(first_row(*engine, "SELECT sum(" + sum + ") FROM t"), "94905000");
  EXPECT_EQ(first_row(*engine, "SELECT count(*) FROM t WHERE id IN (" + list + ")"), "500");
  EXPECT_EQ(first_row(*engine, "SELECT count(*) FROM t WHERE " + alternatives), "250");
  EXPECT_EQ(first_row(*engine, "SELECT sum(CASE" + branches + " END) FROM t"), "4950");
}

TEST(QueryEngine, MovingTheSliderOrALiteralBuildsNothing) {
  const auto engine = engine_with_rows(5000);
  const auto run = [&](int bits) {
    engine->bounds(fmt::format("SELECT sum(id) FROM t WHERE scattered < {}", 333 * bits), bits);
  };
  run(8);
  const ProgramCounts before = shared_cache().counts();
  for (int bits = 1; bits <= 14; ++bits) run(bits);
  EXPECT_EQ(shared_cache().counts().compiled + shared_cache().counts().from_binary,
            before.compiled + before.from_binary);
}

TEST(QueryEngine, RefiningCanBeStoppedAfterTheBoundsAndRunAgain) {
  const auto engine = engine_with_rows(5000);
  const std::string sql = "SELECT count(*) FROM t WHERE scattered < 1234";
  const Progress progress;
  std::vector<Bounds> steps;
  const auto stop = [&](const Bounds& bounds) {
    steps.push_back(bounds);
    progress.cancel();
  };
  Bounds first = engine->bounds(sql, 2);
  first.milliseconds = 0;
  EXPECT_EQ(engine->refine(sql, first, stop).matching_rows, 1234);
  EXPECT_TRUE(steps.empty());
  first.milliseconds = 1000;
  EXPECT_THROW(engine->refine(sql, first, stop, progress), Cancelled);
  ASSERT_EQ(steps.size(), 1);
  EXPECT_LT(steps[0].sure_rows, 1234);
  EXPECT_GT(steps[0].candidate_rows, 1234);
  EXPECT_EQ(engine->refine(sql, first, [](const Bounds&) {}).matching_rows, 1234);
}

TEST(QueryEngine, AFusedKernelIsBuiltByAnotherProcessWhileQueriesGoOn) {
  const TemporaryFolder folder;
  ProgramCache cache(nullptr, folder.path());
  QueryEngine engine(cache);
  engine.use_devices({std::make_shared<Context>(test_context())});
  engine.set_settings({.packing = Packing::Never});
  engine.add_table("t", counting_table(1 << 22));
  const Query query = "SELECT sum(id * scattered) FROM t WHERE id < 3";
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(5);
  int unfused = 0;
  for (;
       std::ranges::count(engine.answer(query).operators, "aggregate-fused", &OperatorProfile::routine) == 0;
       ++unfused) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  EXPECT_GT(unfused, 0);
  EXPECT_EQ(cache.counts().from_binary, 1);
  EXPECT_EQ(first_row(engine, query.sql()), "39595");
}

TEST(QueryEngine, AThousandQueriesAndFiftyReloadsLeaveMemoryFlat) {
  const auto engine = engine_with_rows(1);
  const auto heap_after = [&](int reloads) {
    std::weak_ptr<const Table> replaced;
    for (int reload = 0; reload < reloads; ++reload) {
      replaced = engine->tables().front().table;
      engine->add_table("numbers", counting_table(3000 + reload));
      for (int i = 0; i < 10; ++i) {
        engine->bounds(fmt::format("SELECT sum(wave) FROM t WHERE scattered < {}", reload * 10 + i));
        rows_of(*engine, fmt::format("SELECT id % 7, max(wave) FROM t WHERE scattered > {} GROUP BY 1",
                                     reload * 10 + i));
      }
      EXPECT_TRUE(replaced.expired());
    }
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
  };
  const std::size_t before = heap_after(3);
  EXPECT_LE(heap_after(50), before + (256 << 10));
}

// Each statement makes the test driver fail for as long as a file exists.
class FailingDevice : public testing::TestWithParam<std::string> {};

TEST_P(FailingDevice, IsAnErrorThatLeavesTheTableForAnotherDevice) {
  if (test_device().platform.find("Portable") == std::string::npos)
    GTEST_SKIP() << "the test driver works through PoCL";
  const TestDrivers drivers;
  const ScratchFolder folder;
  const std::string library =
      drivers.add("frail", fmt::format("platform Frail\ndevice Frail GPU\ntype gpu\n{} {}\n", GetParam(),
                                       (folder.path() / "fail").string()));
  const auto frail = std::make_shared<Context>(open_device({library}));
  const auto healthy = std::make_shared<Context>(test_context());
  const std::string sql = "SELECT count(*), sum(scattered) FROM t WHERE scattered < 1000";
  for (const std::vector<std::shared_ptr<Context>>& devices :
       {std::vector{frail}, std::vector{healthy, frail}}) {
    std::filesystem::remove(folder.path() / "fail");
    const auto engine = engine_with_rows(20'000);
    engine->use_devices(devices);
    ASSERT_EQ(first_row(*engine, sql), "1000 | 499500");
    folder.write("fail", "");
    engine->add_table("numbers", counting_table(30'000));
    EXPECT_THAT([&] { engine->answer(sql); }, testing::ThrowsMessage<Error>(HasSubstr("CL_")));
    engine->use_devices({healthy});
    EXPECT_EQ(first_row(*engine, sql), "1000 | 499500");
  }
}

INSTANTIATE_TEST_SUITE_P(, FailingDevice, testing::Values("refuse_allocations_while", "lose_while"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace clscope::test
