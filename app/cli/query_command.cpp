// clscope-cli query: its arguments, and the engine's settings that they stand for.
#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "app/cli/commands.h"
#include "app/cli/query_execution.h"
#include "app/cli/size_argument.h"
#include "engine/text/ascii.h"

namespace clscope::cli {
namespace {

QuerySettings settings_from(const QueryOptions& options) {
  QuerySettings settings{.hide_fp64 = options.hide_fp64, .trace = options.trace, .profile = options.explain};
  if (options.form != "auto") settings.form = options.form == "cpu" ? KernelForm::Cpu : KernelForm::Gpu;
  // A single run would end before a kernel built in the background is of use.
  settings.fusion = options.repeat && options.fusion == "auto" ? Fusion::Wait : Fusion::Never;
  if (options.fusion == "always") settings.fusion = Fusion::Always;
  if (options.memory_budget) settings.memory_budget = parse_size(*options.memory_budget, "--memory-budget");
  if (options.engine != "auto")
    settings.answerer = options.engine == "device" ? Answerer::Device : Answerer::Duckdb;
  if (options.duckdb_memory) settings.duckdb_memory = parse_size(*options.duckdb_memory, "--duckdb-memory");
  return settings;
}

}  // namespace

Command query_command() {
  const auto options = std::make_shared<QueryOptions>();
  Command command{.name = "query",
                  .summary = "Answer a SQL query over data files: bounds first, then exactly"};
  command.options = {
      {"SQL", "", "One SELECT statement", &options->sql, true},
      {"FILE", "", "A data file, or NAME=FILE; - is standard input", &options->files},
      {.name = "--bits",
       .value_name = "N",
       .help = "Leading bits that the bounds read (default 8)",
       .target = &options->bits,
       .least = 1,
       .most = 128},
      {"--approximate", "", "Stop after the bounds", &options->approximate},
      {.name = "--repeat",
       .value_name = "N",
       .help = "Run N times after a warm-up, and report median times",
       .target = &options->repeat,
       .least = 1,
       .most = 1e6},
      {"--output", "FILE", "Write CSV, or .tsv, .json, .jsonl, .parquet, .arrow; - is standard output",
       &options->output},
      {"--raw-output", "", "Leave text that a spreadsheet would run as a formula unchanged", &options->raw},
      {"--explain", "", "Show each operator's rows, bytes and time", &options->explain},
      {"--trace", "", "Let the select kernel print its verdict on the first rows", &options->trace},
      {"--memory-budget", "SIZE", "Device memory for tables, such as 512M (default: from the device)",
       &options->memory_budget},
      {"--engine",
       "",
       "What answers (auto: the device, and DuckDB what it cannot)",
       &options->engine,
       false,
       {"auto", "device", "duckdb"}},
      {"--duckdb-memory", "SIZE", "DuckDB's memory limit (default: half of what is free)",
       &options->duckdb_memory},
      {"--form",
       "",
       "The kernels' form, where not the device's own",
       &options->form,
       false,
       {"auto", "cpu", "gpu"}},
      {"--fusion",
       "",
       "Build a kernel for this query (auto: with --repeat, on a large table)",
       &options->fusion,
       false,
       {"auto", "always", "never"}},
      {"--hide-fp64", "", "Work as on a device without double precision", &options->hide_fp64},
  };
  options->reading.add_to(command.options);
  command.details =
      "A table is called by NAME, else by its file's stem; the first is also t. Files with the same NAME, "
      "or\n"
      "the matches of a quoted pattern, are read as one table. FROM 'file.csv' needs no FILE.\n\n"
      "  clscope-cli query \"SELECT count(*), avg(tip) FROM t WHERE fare > 20\" trips.csv\n"
      "  clscope-cli query \"SELECT * FROM trips WHERE tip > 50\" 'trips=2019-*.csv' --output tips.csv";
  command.run = [options](Invocation& call) {
    try {
      execute_query(*options, settings_from(*options), call);
    } catch (const SqlError& error) {
      throw Error(error.with_caret(options->sql));
    }
    return 0;
  };
  return command;
}

}  // namespace clscope::cli
