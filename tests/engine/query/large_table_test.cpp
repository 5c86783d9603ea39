// What only whole chunks and long masks reach: select's changing depth, lists of rows and packed copies.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <numeric>

#include "engine/devices/device_directory.h"
#include "engine/opencl/handles.h"
#include "engine/table/encode.h"
#include "tests/engine/query/engine_setups.h"
#include "tests/engine/query/oracle/comparison.h"
#include "tests/engine/query/oracle/random_tables.h"
#include "tests/support/test_context.h"
#include "tests/support/test_drivers.h"

namespace clscope::test {
namespace {

constexpr std::int64_t kLargeRows = (1 << 22) + 70'001;

std::int64_t noise(std::int64_t row, int bits) {
  std::uint64_t mixed = static_cast<std::uint64_t>(row + 1) * 0x9e37'79b9'7f4a'7c15;
  mixed = (mixed ^ mixed >> 29U) * 0xbf58'476d'1ce4'e5b9;
  return static_cast<std::int64_t>(mixed >> (64 - bits));
}

struct Generated {
  const char* name;
  std::int64_t (*value)(std::int64_t row);
};

// `moody` needs another number of planes every 100,000 rows, and `share` another share of each line.
constexpr std::array<Generated, 5> kColumns{{
    {"id", [](std::int64_t row) { return row; }},
    {"even", [](std::int64_t row) { return noise(row, 33); }},
    {"moody", [](std::int64_t row) { return noise(~row, static_cast<int>(30 - row / 100'000 * 9 % 28)); }},
    {"few", [](std::int64_t row) { return noise(row * 3, 3); }},
    {"share", [](std::int64_t row) { return noise(row * 5, static_cast<int>(1 + noise(row / 700, 8) % 9)); }},
}};
constexpr auto kEven = kColumns[1].value;
constexpr auto kFew = kColumns[3].value;
constexpr auto kShare = kColumns[4].value;

TablePtr generated_table(std::int64_t rows) {
  std::vector<ColumnSource> sources;
  sources.reserve(kColumns.size());
  for (const Generated& column : kColumns) {
    sources.push_back({.name = column.name, .read = [column](std::uint64_t row, auto ordinals, auto) {
                         for (std::int64_t& each : ordinals)
                           each = column.value(static_cast<std::int64_t>(row++));
                       }});
  }
  return encode_table(rows, sources);
}

const TablePtr& large_table() {
  static const TablePtr table = generated_table(kLargeRows);
  return table;
}

std::string rows_text(QueryEngine& engine, const std::string& sql) {
  std::string text;
  for (const Row& row : rows_of(engine, sql)) text += (text.empty() ? "" : ", ") + row_text(row);
  return text;
}

class LargeTable : public WithEngine {
 protected:
  static constexpr std::int64_t kRows = 1'200'007;
  LargeTable() {
    static const TablePtr table = generated_table(kRows);
    engine().add_table("t", table);
  }
};

TEST_P(LargeTable, RangesCountAsAPlainLoopDoes) {
  Dice dice(11);
  for (std::uint64_t round = 0; round < rounds(24); ++round) {
    struct End {
      Generated column;
      std::int64_t low, high;
    };
    std::vector<End> ranges;
    std::string sql = "SELECT count(*) FROM t WHERE ";
    const bool either = round % 4 == 3;
    for (std::uint64_t i = 0; i <= round % 3; ++i) {
      const Generated& column = kColumns.at(dice.between(0, kColumns.size() - 1));
      const std::int64_t one = column.value(dice.between(0, kRows - 1));
      const std::int64_t other = round % 5 == 0 ? one : column.value(dice.between(0, kRows - 1));
      ranges.push_back({column, std::min(one, other), std::max(one, other)});
      if (i > 0) sql += either ? " OR " : " AND ";
      sql += fmt::format("{} BETWEEN {} AND {}", column.name, ranges.back().low, ranges.back().high);
    }
    std::uint64_t count = 0;
    for (std::int64_t row = 0; row < kRows; ++row) {
      const auto holds = [&](const End& range) {
        const std::int64_t value = range.column.value(row);
        return value >= range.low && value <= range.high;
      };
      count += either ? std::ranges::any_of(ranges, holds) : std::ranges::all_of(ranges, holds);
    }
    ASSERT_EQ(engine().answer(sql).matching_rows, count) << sql;
    for (const int bits : {1, 7, 8, 13, 21}) {
      const Bounds bounds = engine().bounds(sql, bits);
      ASSERT_LE(bounds.sure_rows, count) << bits << " bits: " << sql;
      ASSERT_GE(bounds.candidate_rows, count) << bits << " bits: " << sql;
    }
  }
}

TEST_P(LargeTable, BoundsLeaveOpenJustTheRowsThatShareAnEndsLeadingBits) {
  const Column& even = engine().tables().front().table->columns[1];
  const std::int64_t low = 1'234'567'891;
  const std::int64_t high = 5'432'198'760;
  for (const int bits : {3, 8, 9, 14, 17}) {
    const auto lead = [&](std::int64_t value) { return (value - even.base) >> (even.code_bits - bits); };
    std::uint64_t sure = 0;
    std::uint64_t candidates = 0;
    for (std::int64_t row = 0; row < kRows; ++row) {
      sure += lead(kEven(row)) > lead(low) && lead(kEven(row)) < lead(high);
      candidates += lead(kEven(row)) >= lead(low) && lead(kEven(row)) <= lead(high);
    }
    const Bounds bounds =
        engine().bounds(fmt::format("SELECT count(*) FROM t WHERE even BETWEEN {} AND {}", low, high), bits);
    EXPECT_EQ(bounds.sure_rows, sure) << bits;
    EXPECT_EQ(bounds.candidate_rows, candidates) << bits;
  }
}

TEST_P(LargeTable, AProgramSeesLinesOfEveryFullness) {
  for (const std::int64_t most : {0, 3, 200}) {
    std::int64_t sum = 0;
    for (std::int64_t row = 0; row < kRows; ++row) sum += kShare(row) <= most ? kEven(row) * kFew(row) : 0;
    EXPECT_EQ(rows_text(engine(), fmt::format("SELECT sum(even * few) FROM t WHERE share <= {}", most)),
              std::to_string(sum));
  }
}

TEST_P(LargeTable, ListsFewRowsAndManyAlike) {
  for (const std::int64_t step : {200'000, 1173, 1171, 40}) {
    const std::vector<Row> rows = rows_of(engine(), fmt::format("SELECT id FROM t WHERE id % {} = 3", step));
    ASSERT_EQ(rows.size(), (kRows - 4) / step + 1);
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) ASSERT_EQ(rows[i][0], Value{Decimal{i * step + 3}});
  }
}

TEST_P(LargeTable, TopRowsThatTieComeInTheTablesOrder) {
  std::vector<std::int64_t> ids(kRows);
  std::iota(ids.begin(), ids.end(), 0);
  for (const Generated& column : kColumns) {
    for (const int sign : {1, -1}) {
      std::ranges::partial_sort(ids, ids.begin() + 3, {},
                                [&](std::int64_t id) { return std::pair(sign * column.value(id), id); });
      const std::string sql =
          fmt::format("SELECT id FROM t ORDER BY {} {} LIMIT 3", column.name, sign < 0 ? "DESC" : "");
      EXPECT_EQ(rows_text(engine(), sql), fmt::format("{}, {}, {}", ids[0], ids[1], ids[2])) << sql;
    }
  }
}

std::vector<EngineSetup> large_setups() {
  std::vector<EngineSetup> setups = both_forms();
  for (const EngineSetup& packed : packed_setups()) setups.push_back(packed);
  setups.push_back({"Paired", {.form = KernelForm::Gpu, .fusion = Fusion::Never, .memory_budget = 14 << 20}});
  setups.push_back({"ThreeDevices", {.fusion = Fusion::Never, .packing = Packing::Always}, 3});
  return setups;
}
INSTANTIATE_TEST_SUITE_P(Fixed, LargeTable, testing::ValuesIn(large_setups()),
                         testing::PrintToStringParamName());

// Every later row beats all before it. A sample settles that; past its size, a long piece has to be cut.
TEST(TopRows, AreFoundInATableThatRisesPastTheLongestPiece) {
  const auto engine = make_engine({.settings = {.fusion = Fusion::Never}});
  const ColumnSource id{.name = "id", .read = [](std::uint64_t row, auto ordinals, auto) {
                          for (std::int64_t& each : ordinals) each = static_cast<std::int64_t>(row++);
                        }};
  engine->add_table("t", encode_table(9'500'000, {id}));
  EXPECT_EQ(rows_text(*engine, "SELECT id FROM t ORDER BY id DESC LIMIT 2"), "9499999, 9499998");
  EXPECT_EQ(rows_text(*engine, "SELECT id FROM t ORDER BY id DESC LIMIT 2 OFFSET 3000"), "9496999, 9496998");
}

class PackedCopies : public testing::Test {
 protected:
  static std::unique_ptr<QueryEngine> engine_with(QuerySettings settings) {
    settings.fusion = Fusion::Never;
    auto engine = make_engine({.settings = settings});
    engine->add_table("t", large_table());
    return engine;
  }

  // The packed bytes after a query whose answer is checked.
  static std::uint64_t packed_after(QueryEngine& engine, const Generated& column) {
    std::int64_t greatest = 0;
    for (std::int64_t row = 0; row < kLargeRows; ++row)
      greatest = std::max(greatest, kFew(row) == 2 ? column.value(row) : 0);
    EXPECT_EQ(rows_text(engine, fmt::format("SELECT max({}) FROM t WHERE few = 2", column.name)),
              std::to_string(greatest));
    return engine.memory_use().packed_bytes;
  }

  static std::uint64_t word_for_each_row() { return large_table()->chunks() * large_table()->chunk_rows * 4; }
};

TEST_F(PackedCopies, AreMadeForTheThirdQueryAndGoWithTheirTable) {
  const auto engine = engine_with({});
  EXPECT_EQ(packed_after(*engine, kColumns[0]), 0);
  EXPECT_EQ(packed_after(*engine, kColumns[0]), 0);
  EXPECT_EQ(packed_after(*engine, kColumns[0]), word_for_each_row());
  EXPECT_EQ(packed_after(*engine, kColumns[0]), word_for_each_row());
  engine->remove_table("t");
  EXPECT_EQ(engine->memory_use().packed_bytes, 0);
}

TEST_F(PackedCopies, AreNotMadeForFewPlanesOrWhenSwitchedOff) {
  const auto engine = engine_with({});
  const auto never = engine_with({.packing = Packing::Never});
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(packed_after(*engine, kColumns[4]), 0);
    EXPECT_EQ(packed_after(*never, kColumns[0]), 0);
  }
}

TEST_F(PackedCopies, TakeTurnsInWhatTheBudgetLeaves) {
  const auto engine =
      engine_with({.memory_budget = large_table()->plane_bytes() + word_for_each_row() * 3 / 2,
                   .packing = Packing::Always});
  EXPECT_EQ(packed_after(*engine, kColumns[0]), word_for_each_row());
  EXPECT_EQ(packed_after(*engine, kColumns[2]), word_for_each_row());
  EXPECT_EQ(packed_after(*engine, kColumns[0]), word_for_each_row());
  engine->add_table("u", generated_table(kLargeRows / 3));
  rows_of(*engine, "SELECT count(*) FROM u WHERE few = 2");
  EXPECT_EQ(engine->memory_use().packed_bytes, 0) << "another table's planes come first";
}

TEST_F(PackedCopies, ThatTheDeviceRefusesCostNoAnswer) {
  if (test_device().platform.find("Portable") == std::string::npos)
    GTEST_SKIP() << "the test driver works through PoCL";
  const TestDrivers drivers;
  const ScratchFolder folder;
  const std::string library = drivers.add(
      "tight", fmt::format("device Tight\nrefuse_allocations_while {}\n", (folder.path() / "full").string()));
  const auto engine = engine_with({});
  engine->use_devices({std::make_shared<Context>(open_device({library}))});
  packed_after(*engine, kColumns[0]);
  packed_after(*engine, kColumns[0]);
  folder.write("full", "");
  EXPECT_EQ(packed_after(*engine, kColumns[0]), 0);
}

}  // namespace
}  // namespace clscope::test
