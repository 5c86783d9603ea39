#include "app/cli/query_execution.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "app/cli/query_output.h"
#include "app/cli/query_tables.h"
#include "app/cli/remote_watch.h"
#include "app/cli/terminal.h"
#include "engine/cache/program_cache.h"
#include "engine/console/console.h"
#include "engine/devices/device_directory.h"
#include "engine/export/row_export.h"
#include "engine/job/stopwatch.h"
#include "engine/system/process/terminal.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope::cli {
namespace {

constexpr std::uint64_t kRowsPerFetch = 16'384;
constexpr std::size_t kTextBytesAtOnce = 4 << 20;

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
}

void print_csv(std::string_view text) { print(output_is_terminal() ? printable(text) : std::string(text)); }

// Opens the devices while the files are read. What goes wrong is left for their first use to report.
class DeviceOpening {
 public:
  explicit DeviceOpening(Session& session)
      : opening_(std::async(std::launch::async, [this, &session] { session.contexts(progress_); })) {}
  ~DeviceOpening() { progress_.cancel(); }
  DeviceOpening(const DeviceOpening&) = delete;
  DeviceOpening& operator=(const DeviceOpening&) = delete;

 private:
  Progress progress_;
  std::future<void> opening_;
};

class Execution {
 public:
  Execution(const QueryOptions& options, Invocation& call)
      : options_(options), call_(call), engine_(call.session.queries_without_devices()) {}

  void run() {
    if (csv_to_standard_output() && (call_.json || options_.explain)) {
      throw UsageError("--output - shares standard output with neither --json nor --explain");
    }
    tables_.emplace(engine_, options_.files, query_, options_.reading.options());
    if (options_.output && !csv_to_standard_output()) check_export(*options_.output, tables_->files());
    if (options_.trace) {
      call_.session.console().add_listener([](const ConsoleLine& line) {
        if (line.kind == LineKind::Printf) print_note(line.text);
      });
    }
    try_device();
    if (!stops_at_bounds()) find_answer();
    if (options_.repeat) repeat(*options_.repeat);
    if (options_.output) write_output();
    if (call_.json) {
      print_json();
    } else {
      print_text();
    }
  }

 private:
  bool csv_to_standard_output() const { return options_.output == "-" || options_.output == "/dev/stdout"; }

  bool stops_at_bounds() const { return options_.approximate && bounds_; }

  // The line under a result tells only how many rows may match.
  void find_bounds() {
    const bool shows_groups =
        call_.json || options_.approximate || options_.explain || options_.repeat || !query_.has_groups();
    bounds_ = engine_.bounds(shows_groups ? query_ : query_.counting(), options_.bits, call_.progress);
    bounds_ms_ = bounds_->milliseconds;
  }

  // If this fails, the exact answer either comes from DuckDB or reports the fault.
  void try_device() {
    try {
      engine_.screen(query_, call_.progress);
      const DeviceOpening opening(call_.session);
      engine_.outline(query_, call_.progress);
      call_.session.queries(call_.progress);
      if (engine_.has_devices()) remote_watch_ = watch_remote_devices(call_.session.contexts());
      upload_ms_ = time_without_builds([&] { engine_.upload(call_.progress); });
      find_bounds();
    } catch (const SqlError& error) {
      if (options_.approximate && options_.engine == "device") throw;
      why_no_bounds_ = error.what();
    }
  }

  void find_answer() {
    const double reading = tables_->reading_milliseconds();
    answer_ = engine_.answer(query_, call_.progress);
    answer_.milliseconds = std::max(answer_.milliseconds - (tables_->reading_milliseconds() - reading), 0.0);
    if (!answer_.why_duckdb) return;
    bounds_.reset();
    why_no_bounds_ = *answer_.why_duckdb;
  }

  double time_without_builds(const std::function<void()>& work) const {
    const double builds_before = call_.session.cache().counts().build_ms;
    const Stopwatch watch;
    work();
    return std::max(0.0, watch.milliseconds() - (call_.session.cache().counts().build_ms - builds_before));
  }

  // Hands the answer's rows on in parts, at least one. Only fetching them counts as query time.
  void deliver_rows(const std::function<void(const std::vector<Row>&, bool first)>& use) {
    std::vector<Row> rows;
    std::size_t text_bytes = 0;
    bool is_first = true;
    double milliseconds = 0;
    const auto hand_on = [&] {
      const Stopwatch stopwatch;
      use(std::exchange(rows, {}), std::exchange(is_first, false));
      text_bytes = 0;
      milliseconds -= stopwatch.milliseconds();
    };
    const auto keep = [&](std::span<const Value> row) {
      for (const Value& cell : rows.emplace_back(row.begin(), row.end())) {
        if (const auto* text = std::get_if<std::string>(&cell)) text_bytes += text->size();
      }
      if (text_bytes > kTextBytesAtOnce) hand_on();
    };
    for (std::uint64_t first = 0; first == 0 || first < answer_.row_count; first += kRowsPerFetch) {
      const double spent = time_without_builds([&] {
        engine_.for_each_row(answer_, first, kRowsPerFetch, keep, call_.progress);
        hand_on();
      });
      milliseconds += spent;
    }
    if (!exact_ms_) exact_ms_ = answer_.milliseconds + milliseconds;
  }

  // The runs before these were the warm-up.
  void repeat(int runs) {
    std::vector<double> times(runs);
    if (bounds_) {
      for (double& time : times) time = time_without_builds([&] { find_bounds(); });
      bounds_ms_ = median(times);
    }
    if (stops_at_bounds()) return;
    const auto visit_rows = [&] {
      for (std::uint64_t first = 0; first < answer_.row_count; first += kRowsPerFetch)
        engine_.for_each_row(
            answer_, first, kRowsPerFetch, [](std::span<const Value>) {}, call_.progress);
    };
    visit_rows();
    for (double& time : times) {
      time = time_without_builds([&] {
        answer_ = engine_.answer(query_, call_.progress);
        visit_rows();
      });
    }
    exact_ms_ = median(times);
  }

  void write_output() {
    const BoundsTable table = stops_at_bounds() ? bounds_table(*bounds_) : BoundsTable{};
    const Answer rows = stops_at_bounds() ? answer_of(table.columns, table.rows) : answer_;
    if (csv_to_standard_output())
      return write_csv(engine_, rows, {.raw = options_.raw}, print_csv, call_.progress);
    const std::string path = options_.output.value_or("");
    export_rows(engine_, rows, path, tables_->files(), options_.raw, call_.progress);
    print_note(fmt::format("Wrote {} to {}", format_count(rows.row_count, "row"), path));
  }

  std::string device_names() const {
    std::string names;
    for (const DeviceInfo& device : call_.session.active_devices())
      names += (names.empty() ? "" : " + ") + device.name;
    return names;
  }

  std::string closing_note() const {
    const std::string exact_time = format_milliseconds(exact_ms_.value_or(answer_.milliseconds));
    if (!bounds_) {
      return fmt::format("{} from {} in {}; no bounds: {}", format_count(answer_.row_count, "row"),
                         answer_.why_duckdb ? "DuckDB" : device_names(), exact_time, why_no_bounds_);
    }
    std::string note = fmt::format("{}-bit bounds: {} to {} of {} in {}", bounds_->bits,
                                   format_count(bounds_->sure_rows), format_count(bounds_->candidate_rows),
                                   format_count(bounds_->table_rows, "row"), format_milliseconds(bounds_ms_));
    if (!stops_at_bounds())
      note += fmt::format("; exact: {} in {}", format_count(answer_.matching_rows), exact_time);
    return fmt::format("{}; on {}", note, device_names());
  }

  void print_text() {
    if (!options_.output && stops_at_bounds()) {
      const BoundsTable table = bounds_table(*bounds_);
      print_rows(table.columns, table.rows, true);
    } else if (!options_.output) {
      deliver_rows(
          [&](const std::vector<Row>& rows, bool first) { print_rows(answer_.columns, rows, first); });
    }
    if (options_.explain && bounds_)
      print_operators(fmt::format("{}-bit bounds", bounds_->bits), bounds_->operators);
    if (options_.explain && !stops_at_bounds()) print_operators("exact", answer_.operators);
    print_note(closing_note());
  }

  void write_bounds(JsonWriter& json) const {
    if (!bounds_) {
      json.key("approximation").null().field("why_no_bounds", why_no_bounds_);
      return;
    }
    json.key("approximation")
        .begin_object()
        .field("bits", options_.bits)
        .field("sure_rows", bounds_->sure_rows);
    json.field("candidate_rows", bounds_->candidate_rows)
        .field("low", bounds_->low)
        .field("high", bounds_->high);
    if (options_.explain) write_operators(json, bounds_->operators);
    json.end_object();
  }

  void print_json() {
    JsonWriter json;
    const auto on_device = [&](std::uint64_t rows) {
      return answer_.why_duckdb ? std::nullopt : std::optional(rows);
    };
    json.begin_object().field("engine", answer_.why_duckdb ? "duckdb" : "device");
    json.field("device", engine_.has_devices() ? std::optional(device_names()) : std::nullopt);
    const std::vector<ResultColumn>& columns = stops_at_bounds() ? bounds_->columns : answer_.columns;
    json.key("columns").begin_array();
    for (const ResultColumn& column : columns) json.value(column.name);
    json.end_array().key("types").begin_array();
    for (const ResultColumn& column : columns) json.value(type_name(column.type));
    json.end_array();
    if (!stops_at_bounds()) {
      json.key("rows").begin_array();
      deliver_rows([&](const std::vector<Row>& rows, bool first) {
        for (const Row& row : rows) json.value(row);
        if (!first) json.print();
      });
      json.end_array().field("matching_rows", on_device(answer_.matching_rows));
      if (options_.explain) write_operators(json, answer_.operators);
    }
    json.field("table_rows", on_device(bounds_ ? bounds_->table_rows : answer_.table_rows));
    write_bounds(json);
    const ProgramCounts programs = call_.session.cache().counts();
    json.key("timing_ms").begin_object();
    json.field("load", to_nearest_microsecond(tables_->reading_milliseconds() + upload_ms_))
        .field("build", to_nearest_microsecond(programs.build_ms));
    json.field("approximate", bounds_ ? std::optional(to_nearest_microsecond(bounds_ms_)) : std::nullopt);
    json.field("exact", exact_ms_ ? std::optional(to_nearest_microsecond(*exact_ms_)) : std::nullopt)
        .end_object();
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
  const Query query_{options_.sql};
  std::optional<QueryTables> tables_;
  std::jthread remote_watch_;
  std::optional<Bounds> bounds_;
  std::string why_no_bounds_;
  Answer answer_;
  double upload_ms_ = 0;
  double bounds_ms_ = 0;
  std::optional<double> exact_ms_;
};

}  // namespace

void execute_query(const QueryOptions& options, const QuerySettings& settings, Invocation& call) {
  call.session.queries_without_devices().set_settings(settings);
  Execution(options, call).run();
}

}  // namespace clscope::cli
