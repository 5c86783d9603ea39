// clscope-cli query: loads files, runs one query for bounds and then exactly, and prints the result.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "app/cli/commands.h"
#include "app/cli/import_flags.h"
#include "app/cli/query_output.h"
#include "app/cli/remote_watch.h"
#include "app/cli/table_arguments.h"
#include "app/cli/terminal.h"
#include "engine/cache/program_cache.h"
#include "engine/console/console.h"
#include "engine/devices/device_directory.h"
#include "engine/export/csv_export.h"
#include "engine/job/stopwatch.h"
#include "engine/query/parse/syntax.h"
#include "engine/query/parse/tokens.h"
#include "engine/system/file_replacement.h"
#include "engine/text/units.h"

namespace clscope::cli {
namespace {

constexpr std::uint64_t kRowsPerFetch = 16'384;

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
  ImportFlags reading;
};

// "512M", "1.5 GiB"; the units are powers of 1,024.
std::uint64_t parse_size(const std::string& text) {
  double number = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  std::string unit = syntax::lower_case(end);
  std::erase(unit, ' ');
  if (unit.ends_with('b')) unit.resize(unit.size() - (unit.size() == 3 && unit[1] == 'i' ? 2 : 1));
  const std::size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit);
  const bool readable = status == std::errc() && unit.size() <= 1 && power != std::string_view::npos;
  const double bytes = readable ? std::ldexp(number, static_cast<int>(10 * power)) : 0;
  if (!(bytes >= 1 && bytes < 1e18)) {
    throw UsageError(fmt::format("--memory-budget takes a size such as 512M or 4G, not \"{}\"", text));
  }
  return static_cast<std::uint64_t>(bytes);
}

QuerySettings settings_from(const QueryOptions& options) {
  QuerySettings settings{.hide_fp64 = options.hide_fp64, .trace = options.trace, .profile = options.explain};
  if (options.form != "auto") settings.form = options.form == "cpu" ? KernelForm::Cpu : KernelForm::Gpu;
  // A single run would end before a kernel built in the background is of use.
  settings.fusion = options.repeat && options.fusion == "auto" ? Fusion::Wait : Fusion::Never;
  if (options.fusion == "always") settings.fusion = Fusion::Always;
  if (options.memory_budget) settings.memory_budget = parse_size(*options.memory_budget);
  return settings;
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
}

class QueryRun {
 public:
  QueryRun(const QueryOptions& options, Invocation& call)
      : options_(options), call_(call), engine_(call.session.queries_without_devices()) {}

  void run() {
    engine_.set_settings(settings_from(options_));
    if (csv_to_standard_output() && (call_.json || options_.explain)) {
      throw UsageError("--output - shares standard output with neither --json nor --explain");
    }
    load();
    if (options_.trace) {
      call_.session.console().add_listener([](const ConsoleLine& line) {
        if (line.kind == LineKind::Printf) print_note(line.text);
      });
    }
    bounds_ = engine_.bounds(options_.sql, options_.bits, call_.progress);
    bounds_ms_ = bounds_.milliseconds;
    if (!options_.approximate) answer_ = engine_.answer(options_.sql, call_.progress);
    if (options_.repeat) repeat(*options_.repeat);
    if (options_.output) write_csv();
    if (call_.json) {
      print_json();
    } else {
      print_text();
    }
  }

 private:
  bool csv_to_standard_output() const { return options_.output == "-" || options_.output == "/dev/stdout"; }

  void load() {
    const std::vector<TableArgument> tables = table_arguments(options_.files);
    for (const TableArgument& table : tables)
      inputs_.insert(inputs_.end(), table.files.begin(), table.files.end());
    ImportOptions reading = options_.reading.options();
    reading.ignores_unknown_columns = tables.size() > 1;
    // What is wrong whatever the files hold is reported before the time goes into reading them.
    syntax::parse(options_.sql);
    if (options_.output && !csv_to_standard_output()) refuse_to_replace_input(*options_.output, inputs_);
    call_.session.devices().start();

    const Stopwatch importing;
    for (const TableArgument& table : tables) {
      engine_.add_table(table.name, import_and_warn(table.files, reading, call_.progress).table);
    }
    load_ms_ = importing.milliseconds();
    call_.session.queries(call_.progress);
    remote_watch_ = watch_remote_devices(call_.session.contexts());
    load_ms_ += time_without_builds([&] { engine_.upload(call_.progress); });
  }

  double time_without_builds(const std::function<void()>& work) const {
    const double builds_before = call_.session.cache().counts().build_ms;
    const Stopwatch watch;
    work();
    return std::max(0.0, watch.milliseconds() - (call_.session.cache().counts().build_ms - builds_before));
  }

  // Hands the answer's rows on in parts, at least one. Returns the time that fetching them took.
  double fetch_all(const std::function<void(const std::vector<Row>&, bool first)>& use) {
    double milliseconds = 0;
    for (std::uint64_t first = 0; first == 0 || first < answer_.row_count; first += kRowsPerFetch) {
      std::vector<Row> rows;
      milliseconds +=
          time_without_builds([&] { rows = engine_.fetch(answer_, first, kRowsPerFetch, call_.progress); });
      use(rows, first == 0);
    }
    return milliseconds;
  }

  void deliver_rows(const std::function<void(const std::vector<Row>&, bool first)>& use) {
    const double fetching = fetch_all(use);
    if (!exact_ms_) exact_ms_ = answer_.milliseconds + fetching;
  }

  // The runs before these were the warm-up.
  void repeat(int runs) {
    std::vector<double> times(runs);
    for (double& time : times) {
      time =
          time_without_builds([&] { bounds_ = engine_.bounds(options_.sql, options_.bits, call_.progress); });
    }
    bounds_ms_ = median(times);
    if (options_.approximate) return;
    const auto discard = [](const std::vector<Row>&, bool) {};
    fetch_all(discard);
    for (double& time : times) {
      time = time_without_builds([&] { answer_ = engine_.answer(options_.sql, call_.progress); });
      time += fetch_all(discard);
    }
    exact_ms_ = median(times);
  }

  void write_csv() {
    const CsvOptions csv{.raw = options_.raw};
    const auto lines = [&](const std::vector<Row>& rows) {
      std::string text;
      for (const Row& row : rows) text += csv_line(row, csv);
      return text;
    };
    const std::string path = options_.output.value_or("");
    if (options_.approximate) {
      const BoundsTable table = bounds_table(bounds_);
      const std::string text = csv_header(table.columns, csv) + lines(table.rows);
      csv_to_standard_output() ? print(text) : replace_file(path, text);
    } else if (csv_to_standard_output()) {
      print(csv_header(answer_.columns, csv));
      deliver_rows([&](const std::vector<Row>& rows, bool) { print(lines(rows)); });
    } else {
      export_csv(engine_, answer_, path, inputs_, csv, call_.progress);
      print_note(fmt::format("Wrote {} to {}", format_count(answer_.row_count, "row"), path));
    }
  }

  std::string device_names() const {
    std::string names;
    for (const DeviceInfo& device : call_.session.active_devices())
      names += (names.empty() ? "" : " + ") + device.name;
    return names;
  }

  void print_text() {
    if (!options_.output && options_.approximate) {
      const BoundsTable table = bounds_table(bounds_);
      print_rows(table.columns, table.rows, true);
    } else if (!options_.output) {
      deliver_rows(
          [&](const std::vector<Row>& rows, bool first) { print_rows(answer_.columns, rows, first); });
    }
    if (options_.explain) {
      print_operators(fmt::format("{}-bit bounds", bounds_.bits), bounds_.operators);
      if (!options_.approximate) print_operators("exact", answer_.operators);
    }
    std::string note = fmt::format("{}-bit bounds: {} to {} of {} in {}", bounds_.bits,
                                   format_count(bounds_.sure_rows), format_count(bounds_.candidate_rows),
                                   format_count(bounds_.table_rows, "row"), format_milliseconds(bounds_ms_));
    if (!options_.approximate) {
      note += fmt::format("; exact: {} in {}", format_count(answer_.matching_rows),
                          format_milliseconds(exact_ms_.value_or(answer_.milliseconds)));
    }
    print_note(fmt::format("{}; on {}", note, device_names()));
  }

  void print_json() {
    JsonWriter json;
    json.begin_object().field("device", device_names()).key("columns").begin_array();
    const std::vector<ResultColumn>& columns = options_.approximate ? bounds_.columns : answer_.columns;
    for (const ResultColumn& column : columns) json.value(column.name);
    json.end_array().key("types").begin_array();
    for (const ResultColumn& column : columns) json.value(type_name(column.type));
    json.end_array();
    if (!options_.approximate) {
      json.key("rows").begin_array();
      deliver_rows([&](const std::vector<Row>& rows, bool first) {
        for (const Row& row : rows) json.value(row);
        if (!first) json.print();
      });
      json.end_array().field("matching_rows", answer_.matching_rows);
      if (options_.explain) write_operators(json, answer_.operators);
    }
    json.field("table_rows", bounds_.table_rows).key("approximation").begin_object();
    json.field("bits", options_.bits).field("sure_rows", bounds_.sure_rows);
    json.field("candidate_rows", bounds_.candidate_rows)
        .field("low", bounds_.low)
        .field("high", bounds_.high);
    if (options_.explain) write_operators(json, bounds_.operators);
    const ProgramCounts programs = call_.session.cache().counts();
    json.end_object()
        .key("timing_ms")
        .begin_object()
        .field("load", load_ms_)
        .field("build", programs.build_ms);
    json.field("approximate", bounds_ms_).field("exact", exact_ms_).end_object();
    json.key("programs").begin_object().field("compiled", programs.compiled);
    json.field("from_binary", programs.from_binary).field("from_memory", programs.from_memory).end_object();
    const MemoryUse memory = engine_.memory_use();
    json.key("memory_bytes").begin_object().field("planes", memory.table_bytes);
    json.field("dictionaries", memory.dictionary_bytes).field("device", memory.device_bytes);
    json.field("packed", memory.packed_bytes).end_object().end_object().print();
  }

  const QueryOptions& options_;
  Invocation& call_;
  QueryEngine& engine_;
  std::vector<std::filesystem::path> inputs_;
  std::jthread remote_watch_;
  Bounds bounds_;
  Answer answer_;
  double load_ms_ = 0;
  double bounds_ms_ = 0;
  std::optional<double> exact_ms_;
};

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
      {"--output", "FILE", "Write the result as CSV; - is standard output", &options->output},
      {"--raw-output", "", "Leave text that a spreadsheet would run as a formula unchanged", &options->raw},
      {"--explain", "", "Show each operator's rows, bytes and time", &options->explain},
      {"--trace", "", "Let the select kernel print its verdict on the first rows", &options->trace},
      {"--memory-budget", "SIZE", "Device memory for tables, such as 512M (default: from the device)",
       &options->memory_budget},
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
      "the matches of a quoted pattern, are read as one table.\n\n"
      "  clscope-cli query \"SELECT count(*), avg(tip) FROM t WHERE fare > 20\" trips.csv\n"
      "  clscope-cli query \"SELECT * FROM trips WHERE tip > 50\" 'trips=2019-*.csv' --output tips.csv";
  command.run = [options](Invocation& call) {
    try {
      QueryRun(*options, call).run();
    } catch (const SqlError& error) {
      throw Error(error.with_caret(options->sql));
    }
    return 0;
  };
  return command;
}

}  // namespace clscope::cli
