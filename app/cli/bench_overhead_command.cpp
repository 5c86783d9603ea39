#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "app/cli/text_table.h"
#include "engine/devices/overhead.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope::cli {
namespace {

void print_overhead_json(const Overhead& overhead) {
  JsonWriter json;
  const auto time = [&](std::string_view way, const CallTime& call) {
    json.key(way).begin_object().field("median_ns", call.median);
    json.field("low_ns", call.low).field("high_ns", call.high).end_object();
  };
  json.begin_object().field("device", overhead.device).key("calls").begin_array();
  for (const OverheadCase& measured : overhead.cases) {
    json.begin_object().field("name", measured.name);
    time("raw_c", measured.raw_c);
    time("clhpp", measured.clhpp);
    time("handles", measured.handles);
    json.field("handles_over_raw_c", measured.ratio()).end_object();
  }
  json.end_array().end_object().print();
}

void print_table(const Overhead& overhead) {
  const auto time = [](const CallTime& call) { return format_milliseconds(call.median / 1e6); };
  std::vector<std::vector<std::string>> rows;
  rows.reserve(overhead.cases.size());
  for (const OverheadCase& measured : overhead.cases) {
    rows.push_back({measured.title, time(measured.raw_c), time(measured.clhpp), time(measured.handles),
                    fmt::format("{:.2f}", measured.ratio())});
  }
  print(printable_line(overhead.device) + "\n\n");
  print(text_table(
      {{"call"}, {"raw C", true}, {"OpenCL-CLHPP", true}, {"clscope", true}, {"clscope / raw C", true}},
      std::move(rows)));
}

int execute_bench_overhead(Invocation& call) {
  const Overhead overhead =
      measure_overhead(*call.session.context(call.progress), call.session.cache(), call.progress);
  (call.json ? print_overhead_json : print_table)(overhead);
  return 0;
}

}  // namespace

Command bench_overhead_command() {
  return {.name = "bench overhead",
          .summary = "Time OpenCL calls through raw C, OpenCL-CLHPP and clscope's handles",
          .run = execute_bench_overhead,
          .details =
              "Times setting six kernel arguments and enqueueing a kernel, on the host. The three ways "
              "take turns in short batches, and each figure is the median of its batches."};
}

}  // namespace clscope::cli
