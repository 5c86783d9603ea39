// One run of `query`: loads the files, finds the bounds and then the answer, and reports them.
#pragma once

#include "app/cli/command.h"
#include "app/cli/import_flags.h"
#include "engine/query/query_engine.h"

namespace clscope::cli {

struct QueryOptions {
  std::string sql;
  std::vector<std::string> files;
  int bits = kDefaultBits;
  bool approximate = false;
  std::optional<int> repeat;
  std::optional<std::string> output;
  bool raw = false;
  bool explain = false;
  bool trace = false;
  std::string form = "auto";
  std::string fusion = "auto";
  bool hide_fp64 = false;
  std::optional<std::string> memory_budget;
  std::string engine = "auto";
  std::optional<std::string> duckdb_memory;
  ImportFlags reading;
};

void execute_query(const QueryOptions& options, const QuerySettings& settings, Invocation& call);

}  // namespace clscope::cli
