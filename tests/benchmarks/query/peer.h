// A program that the benchmark is compared with: DuckDB in Python, or the CUDA kernels.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "tests/benchmarks/query/data_sets.h"
#include "tests/engine/query/oracle/comparison.h"

namespace clscope::benchmark {

// A request is a line of tab-separated words. The reply is a line "ok MILLISECONDS ROWS" followed by that
// many lines of tab-separated cells, or a line "error MESSAGE". A peer first replies with its name.
class Peer {
 public:
  struct Reply {
    double milliseconds = 0;
    test::TextRows rows;
  };

  // Throws Error where the program is missing or cannot work here.
  explicit Peer(std::vector<std::string> command);
  ~Peer();
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  const std::string& name() const { return name_; }
  Reply ask(const std::string& request, std::span<const std::byte> data = {});

 private:
  Reply read_reply();
  std::string read_line();
  void end();

  int process_ = 0;
  std::FILE* requests_ = nullptr;
  std::FILE* replies_ = nullptr;
  std::string name_;
};

// Replaces whatever tables DuckDB holds.
void load_into_duckdb(Peer& duckdb, const std::vector<GeneratedTable>& tables);

}  // namespace clscope::benchmark
