// What every case works with: the options, the engine and its loaded data, the peers and the report.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "engine/query/query_engine.h"
#include "engine/session.h"
#include "tests/benchmarks/query/peer.h"

namespace clscope::benchmark {

struct Options {
  std::vector<std::string> devices;
  double scale = 1;  // of every case's rows
  int runs = 3;      // in a turn
  bool peers = true;
  bool explain = false;
  std::string sql;  // replaces the chosen cases' own
  QuerySettings settings{.fusion = Fusion::Wait};
};

// One line of the report.
struct Finding {
  std::uint64_t rows = 0;
  std::string ours;
  std::string peer;
  std::optional<double> ratio;  // above 1, clscope is ahead
  double target = 0;            // the least ratio that meets it; 0 for none
  std::string bandwidth;
  std::string fault;  // how the answer is wrong
  std::string note;
};

double median(std::vector<double> values);

class Bench {
 public:
  explicit Bench(Options options);

  const Options& options() const { return options_; }
  QueryEngine& engine() { return session_.queries(); }
  std::string device_names();
  bool on_gpu();
  std::uint64_t scaled(std::uint64_t rows) const;

  // Does nothing where that data is loaded already. Returns the time of encoding and uploading.
  double load(DataSet data, std::uint64_t rows);
  void unload();
  const std::vector<GeneratedTable>& data() const { return tables_; }

  // Null where peers are switched off or this one is missing; the reason is printed once.
  Peer* duckdb();
  Peer* duckdb_with_data();
  Peer* cuda();

  // The median of `runs` runs after a warm-up, in milliseconds; by default the options' runs.
  double time(const std::function<void()>& work, int runs = 0) const;
  // The measured speed of reading device memory, in bytes a second.
  double bandwidth();

 private:
  Peer* start(const std::vector<std::string>& command);

  Options options_;
  Session session_;
  std::pair<DataSet, std::uint64_t> loaded_{};
  std::vector<GeneratedTable> tables_;
  bool in_duckdb_ = false;
  double bandwidth_ = 0;
  std::map<std::string, std::unique_ptr<Peer>> peers_;
};

struct Case {
  std::string name;  // "cpu/..." and "more/..." run by default on a CPU, "gpu/..." on a GPU
  std::function<Finding(Bench&)> run;
};

std::vector<Case> speed_cases();
std::vector<Case> memory_cases();
Case random_query_case();

// The range count of row_values.h.
std::string range_count_sql();

}  // namespace clscope::benchmark
