#include "engine/table/encode.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <random>

namespace clscope {
namespace {

using Floats = std::numeric_limits<double>;

TablePtr table_of(Type type, const std::vector<Value>& values) {
  return encode_table(values.size(), {source_of_values("v", type, values)});
}

std::uint64_t read_planes(const Table& table, std::uint64_t row, std::uint32_t first, int count) {
  std::uint64_t bits = 0;
  for (int i = 0; i < count; ++i) {
    const std::uint32_t word = table.plane(row / table.chunk_rows, first + i)[row % table.chunk_rows / 32];
    bits = bits << 1 | (word >> (row % 32) & 1);
  }
  return bits;
}

void expect_round_trip(Type type, const std::vector<Value>& values) {
  const TablePtr table = table_of(type, values);
  const Column& column = table->columns[0];
  std::vector<std::uint64_t> codes(table->chunk_rows);
  for (std::uint64_t chunk = 0; chunk < table->chunks(); ++chunk) {
    decode_chunk(*table, 0, chunk, codes);
    std::vector<std::uint64_t> keys;
    for (std::uint64_t i = 0, row = chunk * table->chunk_rows; i < codes.size(); ++i, ++row) {
      if (row < values.size()) {
        ASSERT_TRUE(std::is_eq(compare(table->cell(row, 0), values[row]))) << to_text(values[row]);
      }
      if (row >= values.size() || is_null(values[row])) {
        for (std::uint32_t plane = 0; plane < column.planes(); ++plane)
          ASSERT_EQ(read_planes(*table, row, plane, 1), 0U);
        continue;
      }
      ASSERT_TRUE(std::is_eq(compare(column.value(codes[i]), values[row])));
      keys.push_back(column.has_fixed_point_positions() ? read_planes(*table, row, 0, column.position_bits)
                                                        : codes[i]);
    }
    const Zone zone = table->zones[chunk];
    if (keys.empty()) {
      EXPECT_GT(zone.low, zone.high);
    } else {
      EXPECT_EQ(zone.low, *std::min_element(keys.begin(), keys.end()));
      EXPECT_EQ(zone.high, *std::max_element(keys.begin(), keys.end()));
    }
  }
}

TEST(Encode, IntegersOfEveryWidthComeBack) {
  std::mt19937_64 random(1);
  for (const int rows : {0, 1, 31, 513, 2'049}) {
    for (const int bits : {1, 7, 8, 9, 31, 32, 33, 64}) {
      std::vector<Value> values(rows);
      for (Value& value : values) {
        if (bits % 2 == 0 || random() % 5 != 0)
          value = Decimal{static_cast<std::int64_t>(random()) >> (64 - bits)};
      }
      expect_round_trip(Type::Integer, values);
    }
  }
}

TEST(Encode, ValuesPastInt64ComeBack) {
  expect_round_trip(Type::Integer, {Decimal{0}, Decimal{~std::uint64_t{0}}, Null{}});
  expect_round_trip(Type::Decimal, {Decimal{-(Int128{1} << 90), 3}, Decimal{5 - (Int128{1} << 90), 3}});
  expect_round_trip(Type::Integer, {Decimal{-1}, Decimal{~std::uint64_t{0}}, Null{}, Decimal{-1}});
  expect_round_trip(Type::Decimal,
                    {Decimal{1 - power_of_ten(38), 9}, Decimal{power_of_ten(38) - 1, 9}, Decimal{7, 9}});
}

TEST(Encode, ConstantAndAllNullColumnsHaveNoBits) {
  EXPECT_EQ(table_of(Type::Float, {2.5, 2.5})->planes, 0U);
  const TablePtr nulls = table_of(Type::Text, {Null{}, Null{}});
  EXPECT_EQ(nulls->columns[0].bits(), 0);
  EXPECT_TRUE(is_null(nulls->min(0)));
  expect_round_trip(Type::Text, {Null{}, Null{}});
}

TEST(Encode, TimestampsStepByTheirLargestUnit) {
  for (const std::int64_t unit : {1L, 1'000L, 1'000'000L, 60'000'000L, 3'600'000'000L, 86'400'000'000L}) {
    std::vector<Value> values(1'100, Timestamp{-77});
    values[600] = Timestamp{-77 + kMicrosecondsPerDay};
    values[601] = Timestamp{-77 + 7 * unit};
    EXPECT_EQ(table_of(Type::Timestamp, values)->columns[0].step, static_cast<std::uint64_t>(unit));
    expect_round_trip(Type::Timestamp, values);
  }
}

TEST(Encode, FloatPositionsAreExactAndMonotone) {
  const std::vector<Value> values{-Floats::infinity(),
                                  -Floats::max(),
                                  -1.0,
                                  -Floats::denorm_min(),
                                  0.0,
                                  Floats::denorm_min(),
                                  Floats::max(),
                                  Floats::infinity(),
                                  Floats::quiet_NaN()};
  expect_round_trip(Type::Float, values);
  // Without evenly spread company, these would get a scale.
  std::vector<Value> spread = values;
  for (int i = -999; i < 1000; ++i) spread.emplace_back(Floats::max() / 1000 * i);
  const TablePtr table = table_of(Type::Float, spread);
  const std::vector<std::uint64_t> positions{0, 0, 32'767, 32'767, 32'768, 32'768, 65'535, 65'535, 65'535};
  for (std::size_t row = 0; row < values.size(); ++row) {
    EXPECT_EQ(read_planes(*table, row, 0, 16), positions[row]);
    EXPECT_EQ(table->columns[0].position(std::get<double>(values[row])), positions[row]);
  }
  EXPECT_EQ(table->columns[0].least_magnitude, Floats::denorm_min());
  EXPECT_EQ(table_of(Type::Float, {1.0, 1.0 + 2 * Floats::epsilon()})->columns[0].position_bits, 2);
  EXPECT_EQ(table_of(Type::Float, {1.0, Floats::infinity()})->columns[0].position_bits, 0);
}

TEST(Encode, SinglePrecisionFloatsDropTheirZeroBits) {
  std::mt19937 random(2);
  std::vector<Value> values(3'000);
  for (Value& value : values) value = double{std::uniform_real_distribution<float>(1, 2)(random)};
  EXPECT_EQ(table_of(Type::Float, values)->columns[0].code_bits, 23);
  expect_round_trip(Type::Float, values);
}

TEST(Encode, ALargeTableHasPaddedPlanes) {
  ColumnSource source{"v"};
  source.read = [](std::uint64_t row, std::span<std::int64_t> ordinals, std::span<std::uint8_t>) {
    for (std::int64_t& ordinal : ordinals) ordinal = static_cast<std::int64_t>(row++) * 3 - 9;
  };
  const TablePtr table = encode_table(1'100'001, {source, source});
  EXPECT_EQ(table->chunk_rows, 65'536U);
  EXPECT_EQ(table->plane_stride, 2'080U);
  EXPECT_EQ(to_text(table->cell(1'100'000, 1)), "3299991");
  EXPECT_EQ(to_text(table->min(1)), "-9");

  const Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(encode_table(1'000, {source}, cancelled), Cancelled);
}

}  // namespace
}  // namespace clscope
