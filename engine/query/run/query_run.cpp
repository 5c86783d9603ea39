#include "engine/query/run/query_run.h"

#include <fmt/format.h>

#include <algorithm>

namespace clscope::query {
namespace {

// The names of the columns that own these planes.
std::string column_names(const Table& table, const PlaneList& planes) {
  std::vector<std::string_view> names;
  for (const Column& column : table.columns) {
    const auto first = std::lower_bound(planes.begin(), planes.end(), column.first_plane);
    if (first != planes.end() && *first < column.first_plane + column.planes()) names.push_back(column.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

QueryRun::QueryRun(Executor& executor, const BoundQuery& query, Selection selection, std::optional<int> bits,
                   const Progress& progress)
    : executor(executor),
      query(query),
      table(query.tables[query.root].table),
      bits(bits),
      progress(progress),
      planner(executor.planner()),
      selection(std::move(selection)) {}

Pass QueryRun::select_pass() const { return {.table = table, .bits = bits, .steps = selection.steps}; }

Pass QueryRun::filter_pass() {
  Pass pass = select_pass();
  if (selection.needs_row_program()) {
    if (!mask_program_) mask_program_ = plan_mask_program(query, selection, planner, bits);
    pass.program = &*mask_program_;
  }
  return pass;
}

// Passes that repeat a stage, as those of a quantile or a sort do, add to its line.
void QueryRun::note_stage(const std::string& name, const Pass& part, const StageCost& cost,
                          OperatorProfile rows) {
  if (cost.routine.empty()) return;
  const std::string detail = column_names(*table, planes_of(part));
  auto line = std::find_if(operators.begin(), operators.end(), [&](const OperatorProfile& known) {
    return known.name == name && known.detail == detail;
  });
  if (line == operators.end()) {
    rows.name = name;
    rows.detail = detail;
    line = operators.insert(line, std::move(rows));
  }
  line->routine = cost.routine;
  line->bytes_read += cost.bytes;
  line->milliseconds += cost.milliseconds;
}

PassResult QueryRun::run(Pass pass) {
  pass.traced = std::exchange(traces, false);
  PassResult result = executor.run(pass, progress);
  OperatorProfile rows{.rows_in = table->rows,
                       .sure_rows = result.sure_rows,
                       .maybe_rows = result.candidate_rows - result.sure_rows};
  if (!bits && executor.settings().profile && operators.empty() && !pass.steps.empty()) {
    const PassResult rough =
        executor.run({.table = table, .bits = approximation_bits, .steps = pass.steps}, progress);
    rows.refined_rows = rough.candidate_rows - rough.sure_rows;
  }
  note_stage("select", {.table = table, .steps = pass.steps}, result.select, rows);

  rows.rows_in = result.candidate_rows;
  rows.refined_rows = 0;
  if (result.groups) {
    rows.sure_rows = rows.maybe_rows = 0;
    for (std::size_t group = 0; group < result.groups->size(); ++group) {
      const auto cells = result.groups->cells(group);
      rows.sure_rows += static_cast<std::uint64_t>(cells[pass.groups->sure_rows]);
      rows.maybe_rows += static_cast<std::uint64_t>(cells[pass.groups->rows] - cells[pass.groups->sure_rows]);
    }
  }
  note_stage(pass.groups != nullptr ? "aggregate" : "filter", {.table = table, .program = pass.program},
             result.rows, rows);
  note_stage("tally", {.table = table, .tallied = pass.tallied, .bins = pass.bins}, result.tally, rows);
  return result;
}

void QueryRun::note_host_step(std::string name, std::string detail, std::uint64_t rows_in,
                              std::uint64_t rows_out, double milliseconds) {
  operators.push_back({.name = std::move(name),
                       .detail = std::move(detail),
                       .rows_in = rows_in,
                       .sure_rows = rows_out,
                       .milliseconds = milliseconds});
}

}  // namespace clscope::query
