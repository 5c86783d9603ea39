// The timed cases: each query beside its peer, from a prepared query to the rows on the host.
#include <fmt/format.h>

#include <algorithm>

#include "engine/text/units.h"
#include "tests/benchmarks/query/bench.h"
#include "tests/benchmarks/query/row_values.h"
#include "tests/engine/query/oracle/tpch_queries.h"

namespace clscope::benchmark {
namespace {

constexpr std::uint64_t kSmallTable = 10'000;
constexpr int kTurns = 5;
// In a turn. A card is slower for a while after the peer has had it, which must not reach the median.
constexpr int kRunsOfQuickCases = 201;
constexpr double kFrameMilliseconds = 1000.0 / 60;

struct Race {
  std::string name;
  DataSet data;
  std::uint64_t rows;
  std::string sql;
  double target = 1;
  int bits = 0;              // 0 for the exact answer
  std::string cuda_request;  // empty where the peer is DuckDB
};

void run_once(QueryEngine& engine, const Query& query, int bits) {
  constexpr std::uint64_t kRowsPerFetch = 16'384;
  if (bits > 0) {
    engine.bounds(query, bits);
    return;
  }
  const Answer answer = engine.answer(query);
  for (std::uint64_t first = 0; first < answer.row_count; first += kRowsPerFetch)
    engine.for_each_row(answer, first, kRowsPerFetch, [](std::span<const Value>) {});
}

// Counting bytes slows a query down, so it has a run of its own.
std::uint64_t bytes_read(Bench& bench, const std::string& sql, int bits) {
  QuerySettings settings = bench.options().settings;
  settings.profile = true;
  QueryEngine& engine = bench.engine();
  engine.set_settings(settings);
  const std::vector<OperatorProfile> operators =
      bits > 0 ? engine.bounds(sql, bits).operators : engine.answer(sql).operators;
  engine.set_settings(bench.options().settings);
  std::uint64_t bytes = 0;
  for (const OperatorProfile& step : operators) {
    bytes += step.bytes_read;
    if (!bench.options().explain) continue;
    fmt::print("  {} [{}] {}: {} rows in, {} refined, {}, {}\n", step.name, step.routine, step.detail,
               step.rows_in, step.refined_rows, format_bytes(step.bytes_read),
               format_milliseconds(step.milliseconds));
  }
  return bytes;
}

Finding run_race(Bench& bench, const Race& race) {
  const std::string sql = bench.options().sql.empty() ? race.sql : bench.options().sql;
  const bool small = race.rows == kSmallTable;
  const bool on_cuda = !race.cuda_request.empty();
  const int runs = small || on_cuda ? kRunsOfQuickCases : bench.options().runs;
  Finding finding{.rows = small ? race.rows : bench.scaled(race.rows), .target = race.target};
  bench.load(race.data, finding.rows);
  QueryEngine& engine = bench.engine();
  std::vector<Row> rows = test::rows_of(engine, sql);
  Peer* peer = on_cuda ? bench.cuda() : bench.duckdb_with_data();

  // The two sides take turns, so that a change in the machine's speed meets both.
  const Query query = sql;
  std::vector<double> our_times;
  std::vector<double> peer_times;
  Peer::Reply timed;
  for (int turn = 0; turn < kTurns; ++turn) {
    our_times.push_back(bench.time([&] { run_once(engine, query, race.bits); }, runs));
    if (peer == nullptr) continue;
    timed = peer->ask(on_cuda ? fmt::format("{}\t{}\t{}", race.cuda_request, finding.rows, runs)
                              : fmt::format("time\t{}\t{}\t{}", runs, rows.size(), sql));
    peer_times.push_back(timed.milliseconds);
  }
  const double ours = median(our_times);
  finding.ours = format_milliseconds(ours);
  if (peer != nullptr) {
    finding.peer = format_milliseconds(median(peer_times));
    finding.ratio = median(peer_times) / ours;
    finding.note = peer->name();
    test::sort_rows(rows);
    finding.fault = test::difference(
        rows,
        on_cuda ? timed.rows : peer->ask(fmt::format("rows\tSELECT * FROM ({}) ORDER BY ALL", sql)).rows);
  } else {
    finding.note = "unchecked: " + (rows.empty() ? "no rows" : test::row_text(rows.front()).substr(0, 60));
  }
  if (race.bits > 0 && finding.fault.empty())
    finding.fault = test::breach(engine.bounds(sql, race.bits), rows);
  if (!small) {
    const double rate = static_cast<double>(bytes_read(bench, sql, race.bits)) * 1e3 / ours;
    finding.bandwidth = format_share(rate / bench.bandwidth());
  }
  return finding;
}

// One histogram is being dragged, and `resting` others hold a range already.
Finding brush(Bench& bench, std::uint64_t full_rows, std::size_t resting) {
  Finding finding{.rows = bench.scaled(full_rows),
                  .peer = format_milliseconds(kFrameMilliseconds),
                  .target = 1,
                  .note = "a 60 Hz frame"};
  bench.load(four_measures, finding.rows);
  std::int64_t low = 100'000;
  std::vector<std::string> ranges{"true", "b BETWEEN -40000 AND 55000", "c BETWEEN 1234.5 AND 90000",
                                  "d BETWEEN 400000000 AND 3900000000"};
  ranges.resize(1 + resting);
  const Query typed = fmt::format("SELECT count(*) FROM t WHERE {}", fmt::join(ranges, " AND "));
  const auto requests = [&] {
    const Query query = typed.with_range("a", ColumnRange{{{Decimal{low}}}, {{Decimal{low + 300'000}}}});
    return std::vector<HistogramRequest>{{query, "a"}, {query, "b"}, {query, "c"}, {query, "d"}};
  };
  std::vector<Histogram> bounds;
  const double ours = bench.time(
      [&] {
        low += 7919;
        bounds = bench.engine().histograms(requests(), kDefaultBits);
      },
      31);
  finding.ours = format_milliseconds(ours);
  finding.ratio = kFrameMilliseconds / ours;

  const std::vector<Histogram> exact = bench.engine().histograms(requests(), std::nullopt);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    std::uint64_t total = 0;
    for (std::size_t bin = 0; bin < exact[i].bins.size(); ++bin) {
      const std::uint64_t count = exact[i].bins[bin].sure;
      total += count;
      if (count < bounds[i].bins.at(bin).sure || count > bounds[i].bins.at(bin).candidates)
        finding.fault = "a bin lies outside its bounds";
    }
    if (resting == 0 && i == 1 &&
        total != count_between(bench.data()[0].columns[0], finding.rows, low, low + 300'000)) {
      finding.fault = "the bins do not add up to a plain count";
    }
  }
  return finding;
}

Finding past_32_bits(Bench& bench) {
  Finding finding{.rows = bench.scaled((std::uint64_t{9} << 29U) + 12'345),
                  .note = "checked against a plain loop"};
  bench.load(narrow, finding.rows);
  const std::string sql = "SELECT count(*) FROM t WHERE value BETWEEN 7 AND 4000";
  const std::uint64_t count = count_between(bench.data()[0].columns[0], finding.rows, 7, 4000);
  QueryEngine& engine = bench.engine();
  const std::vector<Row> rows = test::rows_of(engine, sql);
  finding.fault = test::difference(rows, {{std::to_string(count)}}) + test::breach(engine.bounds(sql), rows);
  const Answer all = engine.answer("SELECT value FROM t WHERE value >= 0");
  finding.fault += test::difference(engine.fetch(all, finding.rows - 1, 1),
                                    {{std::to_string(uniform_value(finding.rows - 1) >> 20U)}});
  finding.ours = format_milliseconds(bench.time([&] { run_once(engine, sql, 0); }));
  return finding;
}

std::vector<Race> races() {
  constexpr std::uint64_t kHard = 1U << 26U;
  const std::string range = range_count_sql();
  std::vector<Race> all{
      {"cpu/range", uniform, 1U << 28U, range, 10},
      {"cpu/range-bounds", uniform, 1U << 28U, range, 20, kDefaultBits},
      {"cpu/q6", tpch, 60'000'000, test::kTpchQ6, 6},
      {"cpu/q1", tpch, 60'000'000, test::kTpchQ1, 3},
      {"cpu/q14", tpch, 60'000'000, test::kTpchQ14, 2},
      {"cpu/box", points, 100'000'000,
       "SELECT count(*) FROM t WHERE latitude BETWEEN 40.5 AND 40.9 AND longitude BETWEEN -74.25 AND -73.7",
       6},
      {"gpu/range", uniform, 1U << 30U, range, 2.5, 0, "range"},
      {"gpu/range-bounds", uniform, 1U << 30U, range, 3.7, kDefaultBits, "range"},
      {"gpu/q6", tpch_q6, 600'000'000, test::kTpchQ6, 2, 0, "q6"},
  };
  const std::vector<std::pair<std::string, std::string>> mixed_queries{
      {"cpu/skew", "SELECT count(*) FROM t WHERE skewed BETWEEN 1001 AND 1410"},
      {"cpu/doubles", "SELECT count(*) FROM t WHERE ratio BETWEEN 0.31 AND 0.41"},
      {"cpu/million-groups", "SELECT key, sum(value) FROM t GROUP BY key"},
      {"cpu/sum-all", "SELECT sum(value) FROM t WHERE value >= 0"},
      {"more/min-max", "SELECT min(value), max(value) FROM t WHERE category < 50"},
      {"more/float-sum", "SELECT sum(ratio), avg(ratio) FROM t"},
      {"more/float-product", "SELECT sum(ratio * value) FROM t WHERE category < 50"},
      {"more/stddev", "SELECT stddev(key) FROM t"},
      {"more/hundred-groups", "SELECT category, count(*), avg(value) FROM t GROUP BY category"},
      {"more/text-groups", "SELECT city, count(*), max(value) FROM t GROUP BY city"},
      {"more/months", "SELECT date_trunc('month', taken), count(*) FROM t GROUP BY 1"},
      {"more/days", "SELECT date_trunc('day', taken), sum(key) FROM t WHERE key < 900000 GROUP BY 1"},
      {"more/sorted-range",
       "SELECT count(*) FROM t WHERE taken >= DATE '2024-03-01' AND taken < DATE '2024-03-08'"},
      {"more/like", "SELECT count(*) FROM t WHERE city LIKE '%7%'"},
      {"more/in-list",
       "SELECT count(*) FROM t WHERE key IN (3, 1414, 27182, 314159, 577215, 662607, 999999)"},
      {"more/two-columns", "SELECT count(*) FROM t WHERE value > key * 2000"},
      {"more/distinct", "SELECT count(DISTINCT key) FROM t"},
      {"more/median", "SELECT median(value) FROM t"},
      {"more/top-ten", "SELECT value, key FROM t ORDER BY value DESC, key LIMIT 10"},
      {"more/latest-ten", "SELECT taken, key FROM t ORDER BY taken DESC, key LIMIT 10"},
      {"more/whole-min-max", "SELECT min(ratio), max(ratio) FROM t"},
      {"more/float-groups", "SELECT category, sum(ratio), stddev(ratio) FROM t GROUP BY category"},
      {"more/group-medians", "SELECT category, median(value) FROM t GROUP BY category"},
      {"more/group-distinct", "SELECT category, count(DISTINCT key) FROM t GROUP BY category"},
      {"more/half-the-rows", "SELECT value, ratio FROM t WHERE category < 50"},
      {"more/sorted-rows", "SELECT value, key FROM t WHERE category < 50 ORDER BY value, key"},
      {"more/rows", "SELECT value, key, city FROM t WHERE value < 4294967"},
  };
  for (const auto& [name, sql] : mixed_queries)
    all.push_back({name, mixed, kHard, sql, name.starts_with("cpu") ? 1.0 : 0.0});
  for (const auto& [name, sql] : mixed_queries)
    all.push_back({"small" + name.substr(name.find('/')), mixed, kSmallTable, sql});
  all.push_back({"small/range", mixed, kSmallTable, range});
  all.push_back({"small/q6", tpch, kSmallTable, test::kTpchQ6});
  all.push_back({"small/q1", tpch, kSmallTable, test::kTpchQ1});
  all.push_back({"small/q14", tpch, kSmallTable, test::kTpchQ14});
  return all;
}

}  // namespace

std::string range_count_sql() {
  return fmt::format("SELECT count(*) FROM t WHERE value BETWEEN {} AND {}", kRangeLow, kRangeHigh);
}

std::vector<Case> speed_cases() {
  std::vector<Case> cases;
  for (const Race& race : races())
    cases.push_back({race.name, [race](Bench& bench) { return run_race(bench, race); }});
  cases.push_back({"cpu/brush", [](Bench& bench) { return brush(bench, 10'000'000, 0); }});
  cases.push_back({"cpu/brush-all", [](Bench& bench) { return brush(bench, 10'000'000, 3); }});
  cases.push_back({"gpu/brush", [](Bench& bench) { return brush(bench, 1'000'000'000, 0); }});
  cases.push_back({"gpu/brush-all", [](Bench& bench) { return brush(bench, 1'000'000'000, 3); }});
  cases.push_back({"gpu/past-2^32-rows", past_32_bits});
  return cases;
}

}  // namespace clscope::benchmark
