#include "tests/benchmarks/query/data_sets.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "engine/job/parallel.h"
#include "tests/benchmarks/query/row_values.h"

namespace clscope::benchmark {
namespace {

template <class Generator>
ColumnSource& add(GeneratedTable& table, const char* name, Type type, const char* sql_type,
                  Generator ordinal) {
  table.sql_types.emplace_back(sql_type);
  ColumnSource& column = table.columns.emplace_back(ColumnSource{.name = name, .type = type});
  column.read = [ordinal](std::uint64_t row, std::span<std::int64_t> ordinals, std::span<std::uint8_t>) {
    for (std::int64_t& each : ordinals) each = ordinal(row++);
  };
  return column;
}

template <class Generator>
void add_money(GeneratedTable& table, const char* name, Generator cents) {
  add(table, name, Type::Decimal, "DECIMAL(15,2)", cents).scale = 2;
}

template <class Generator>
void add_text(GeneratedTable& table, const char* name, std::vector<std::string> texts, Generator code) {
  std::ranges::sort(texts);
  auto dictionary = std::make_shared<Dictionary>();
  for (const std::string& text : texts) dictionary->append(text);
  add(table, name, Type::Text, "VARCHAR", code).dictionary = dictionary;
}

// Close to a normal distribution: from -2 * 65,535 to 2 * 65,535.
std::int64_t bell(std::uint64_t row, std::uint64_t stream) {
  const std::uint64_t bits = random_bits(row, stream);
  const std::uint64_t sum =
      (bits & 0xffffU) + (bits >> 16U & 0xffffU) + (bits >> 32U & 0xffffU) + (bits >> 48U);
  return static_cast<std::int64_t>(sum) - 2 * std::int64_t{0xffff};
}

}  // namespace

std::vector<GeneratedTable> uniform(std::uint64_t rows) {
  GeneratedTable table{"t", rows};
  add(table, "value", Type::Integer, "UINTEGER", [](std::uint64_t row) { return uniform_value(row); });
  return {table};
}

std::vector<GeneratedTable> narrow(std::uint64_t rows) {
  GeneratedTable table{"t", rows};
  add(table, "value", Type::Integer, "SMALLINT", [](std::uint64_t row) { return uniform_value(row) >> 20U; });
  return {table};
}

std::vector<GeneratedTable> tpch_q6(std::uint64_t rows) {
  using namespace lineitem;
  const std::uint64_t parts = parts_for(rows);
  GeneratedTable table{"lineitem", rows};
  add(table, "l_shipdate", Type::Date, "DATE", [](std::uint64_t row) { return ship_date(row); });
  add_money(table, "l_quantity", [](std::uint64_t row) { return quantity(row) * 100; });
  add_money(table, "l_discount", [](std::uint64_t row) { return discount(row); });
  add_money(table, "l_extendedprice", [parts](std::uint64_t row) { return extended_price(row, parts); });
  return {table};
}

std::vector<GeneratedTable> tpch(std::uint64_t rows) {
  using namespace lineitem;
  const std::uint64_t parts = parts_for(rows);
  GeneratedTable items = tpch_q6(rows).front();
  add_money(items, "l_tax", [](std::uint64_t row) { return tax(row); });
  add_text(items, "l_returnflag", {"A", "N", "R"}, [](std::uint64_t row) { return return_flag(row); });
  add_text(items, "l_linestatus", {"F", "O"},
           [](std::uint64_t row) { return ship_date(row) > kCurrentDate; });
  add(items, "l_partkey", Type::Integer, "INTEGER",
      [parts](std::uint64_t row) { return part_key(row, parts); });

  std::vector<std::string> types;
  for (const char* size : {"STANDARD", "SMALL", "MEDIUM", "LARGE", "ECONOMY", "PROMO"}) {
    for (const char* finish : {"ANODIZED", "BURNISHED", "PLATED", "POLISHED", "BRUSHED"}) {
      for (const char* metal : {"TIN", "NICKEL", "BRASS", "STEEL", "COPPER"}) {
        types.push_back(fmt::format("{} {} {}", size, finish, metal));
      }
    }
  }
  GeneratedTable part{"part", parts};
  add(part, "p_partkey", Type::Integer, "INTEGER",
      [](std::uint64_t row) { return static_cast<std::int64_t>(row + 1); });
  add_text(part, "p_type", types, [](std::uint64_t row) { return random_below(150, row, 9); });
  return {items, part};
}

std::vector<GeneratedTable> points(std::uint64_t rows) {
  // In millionths of a degree. The heaviest centre lies at 40.75 N, 73.98 W.
  const auto coordinate = [](std::int64_t heaviest, std::int64_t span, std::uint64_t stream) {
    return [=](std::uint64_t row) {
      const std::int64_t draw = random_below(2000, row, 10);
      const std::int64_t centre = draw * draw / 20'000;
      return (centre == 0 ? heaviest : random_below(span, centre, stream) - span / 2) +
             bell(row, stream + 1) * 4 + random_below(4, row, stream + 2);
    };
  };
  GeneratedTable table{"t", rows};
  add(table, "latitude", Type::Decimal, "DECIMAL(9,6)", coordinate(40'750'000, 130'000'000, 11)).scale = 6;
  add(table, "longitude", Type::Decimal, "DECIMAL(9,6)", coordinate(-73'980'000, 350'000'000, 14)).scale = 6;
  return {table};
}

std::vector<GeneratedTable> mixed(std::uint64_t rows) {
  GeneratedTable table = uniform(rows).front();
  // 99% of the rows lie below 4,096, in a range of 2^31.
  add(table, "skewed", Type::Integer, "INTEGER", [](std::uint64_t row) {
    return random_below(random_below(100, row, 20) == 0 ? 1U << 31U : 4096, row, 21);
  });
  add(table, "ratio", Type::Float, "DOUBLE", [](std::uint64_t row) {
    return float_ordinal(static_cast<double>(random_bits(row, 22) >> 11U) * 0x1p-53);
  });
  add(table, "key", Type::Integer, "INTEGER",
      [](std::uint64_t row) { return random_below(1'000'000, row, 23); });
  add(table, "category", Type::Integer, "INTEGER",
      [](std::uint64_t row) { return random_below(100, row, 24); });
  std::vector<std::string> cities(1000);
  for (std::size_t i = 0; i < cities.size(); ++i) cities[i] = fmt::format("city {}", i);
  add_text(table, "city", cities, [](std::uint64_t row) { return random_below(1000, row, 25); });
  // Rising through the year 2024, in whole seconds.
  add(table, "taken", Type::Timestamp, "TIMESTAMP", [rows](std::uint64_t row) {
    return (1'704'067'200 + static_cast<std::int64_t>(row * 31'622'400 / rows)) * 1'000'000;
  });
  return {table};
}

std::vector<GeneratedTable> four_measures(std::uint64_t rows) {
  GeneratedTable table{"t", rows};
  add(table, "a", Type::Integer, "INTEGER",
      [](std::uint64_t row) { return random_below(1'000'000, row, 30); });
  add(table, "b", Type::Integer, "INTEGER", [](std::uint64_t row) { return bell(row, 31); });
  add_money(table, "c",
            [](std::uint64_t row) { return random_below(4000, row, 32) * random_below(4000, row, 33); });
  add(table, "d", Type::Integer, "UINTEGER", [](std::uint64_t row) { return uniform_value(row); });
  return {table};
}

std::uint64_t count_between(const ColumnSource& column, std::uint64_t rows, std::int64_t low,
                            std::int64_t high) {
  constexpr std::uint64_t kBatch = 8192;
  std::atomic<std::uint64_t> total = 0;
  for_each_in_parallel((rows + kBatch - 1) / kBatch, {}, "", [&](std::uint64_t batch) {
    std::array<std::int64_t, kBatch> buffer;
    const std::span ordinals(buffer.data(), std::min(kBatch, rows - batch * kBatch));
    column.read(batch * kBatch, ordinals, {});
    total += std::ranges::count_if(ordinals, [=](std::int64_t each) { return each >= low && each <= high; });
  });
  return total;
}

}  // namespace clscope::benchmark
