// The cases on memory and scale. Each ratio is the allowance over what was used.
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include "engine/text/units.h"
#include "tests/benchmarks/query/bench.h"

namespace clscope::benchmark {
namespace {

double resident_bytes() {
  malloc_trim(0);
  double total = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

std::string bytes_text(double bytes) {
  return format_bytes(static_cast<std::uint64_t>(std::max(bytes, 0.0)));
}

// Builds the kernels for `sql`, so that the compiler's memory is not taken for the table's.
void warm_up(Bench& bench, DataSet data, std::uint64_t rows, const std::string& sql) {
  bench.load(data, rows);
  bench.engine().answer(sql);
  bench.unload();
}

Finding table_size(Bench& bench) {
  const std::uint64_t rows = bench.scaled(1U << 26U);
  const std::string sql = "SELECT count(*) FROM t WHERE a < 500000";
  warm_up(bench, four_measures, rows, sql);
  const double before = resident_bytes();
  bench.load(four_measures, rows);
  bench.engine().answer(sql);
  const double used = resident_bytes() - before;
  double code_bytes = 0;
  for (const Column& column : bench.engine().tables().front().table->columns) {
    code_bytes += static_cast<double>(rows) * column.code_bits / 8;
  }
  return {rows,
          bytes_text(used),
          bytes_text(1.15 * code_bytes),
          1.15 * code_bytes / used,
          1,
          "",
          "",
          fmt::format("the process grew by {:.3f} times the codes' bits", used / code_bytes)};
}

Finding ten_times(Bench& bench) {
  struct Cost {
    double load, query, memory;
  };
  // The smaller table is itself larger than a processor's caches.
  const std::uint64_t rows = bench.scaled(1U << 26U);
  warm_up(bench, uniform, rows, range_count_sql());
  // Ten small tables are held at once, so that both sizes take as much fresh memory: a virtual machine's
  // first use of a page can cost ten times its reuse.
  const auto cost = [&](std::uint64_t size, int tables) {
    const double before = resident_bytes();
    std::vector<TablePtr> held;
    double load = 0;
    for (int table = 0; table < tables; ++table) {
      bench.unload();
      load += bench.load(uniform, size);
      held.push_back(bench.engine().tables().front().table);
    }
    const Cost result{load / tables, bench.time([&] { bench.engine().answer(range_count_sql()); }, 21),
                      (resident_bytes() - before) / tables};
    bench.unload();
    return result;
  };
  const Cost small = cost(rows, 10);
  const Cost large = cost(10 * rows, 1);
  const Cost growth{large.load / small.load, large.query / small.query, large.memory / small.memory};
  const double worst = std::max({growth.load, growth.query, growth.memory});
  return {
      10 * rows,
      fmt::format("{:.1f}x", worst),
      "11x",
      11 / worst,
      1,
      "",
      "",
      fmt::format("load {:.1f}x, query {:.1f}x, memory {:.1f}x", growth.load, growth.query, growth.memory)};
}

Finding flat(Bench& bench) {
  constexpr double kAllowance = 4 << 20;
  const std::uint64_t rows = bench.scaled(1U << 20U);
  const auto reload_and_query = [&](int reloads) {
    for (int reload = 0; reload < reloads; ++reload) {
      bench.unload();
      bench.load(mixed, rows);
      for (int i = 0; i < 5; ++i) {
        const int limit = 1000 * (reload * 5 + i + 1);
        bench.engine().bounds(fmt::format("SELECT sum(value) FROM t WHERE key < {}", limit));
        for (const char* outputs : {"count(*), max(ratio)", "value, city"}) {
          test::rows_of(bench.engine(),
                        fmt::format("SELECT {} FROM t WHERE key < {} LIMIT 100", outputs, limit));
        }
        test::rows_of(bench.engine(),
                      fmt::format("SELECT city, avg(value) FROM t WHERE key < {} GROUP BY 1", limit));
      }
    }
    return resident_bytes();
  };
  const double before = reload_and_query(3);
  const double growth = reload_and_query(50) - before;
  return {rows,
          bytes_text(growth),
          bytes_text(kAllowance),
          kAllowance / std::max(growth, kAllowance / 100),
          1,
          "",
          "",
          "growth over 1,000 queries and 50 reloads"};
}

Finding four_times_the_budget(Bench& bench) {
  const std::uint64_t rows = bench.scaled(bench.on_gpu() ? 1'000'000'000 : 1U << 26U);
  bench.load(four_measures, rows);
  QueryEngine& engine = bench.engine();
  const std::string sql = "SELECT count(*) FROM t WHERE a BETWEEN 123456 AND 654321 AND b > 1234";
  const std::string wide = "SELECT count(*), sum(c), min(d), max(b) FROM t WHERE a < 654321";
  const auto answers = [&] {
    return test::row_text(test::rows_of(engine, sql).at(0)) +
           test::row_text(test::rows_of(engine, wide).at(0));
  };
  const std::string expected = answers();
  const double unlimited = bench.time([&] { engine.bounds(sql); }, 31);

  QuerySettings settings = bench.options().settings;
  settings.memory_budget = engine.memory_use().table_bytes / 4;
  engine.set_settings(settings);
  const double limited = bench.time([&] { engine.bounds(sql); }, 31);
  const double exact = bench.time([&] { engine.answer(sql); }, 3);
  Finding finding{rows, format_milliseconds(limited), format_milliseconds(unlimited), unlimited / limited,
                  0.9};
  finding.note = fmt::format("bounds with and without a budget; exact {}", format_milliseconds(exact));
  if (answers() != expected) finding.fault = "the answers differ under the budget";
  if (engine.memory_use().device_bytes > settings.memory_budget) finding.fault = "the budget is exceeded";
  return finding;
}

}  // namespace

std::vector<Case> memory_cases() {
  return {{"memory/table", table_size},
          {"memory/ten-times", ten_times},
          {"memory/flat", flat},
          {"memory/budget", four_times_the_budget}};
}

}  // namespace clscope::benchmark
