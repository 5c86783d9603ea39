#include "engine/query/run/result_rows.h"

#include <algorithm>
#include <numeric>

#include "engine/job/stopwatch.h"
#include "engine/query/plan/projection.h"
#include "engine/query/run/row_finder.h"

namespace clscope {
namespace {

constexpr std::uint64_t kListedRows = 1 << 18;  // a table up to this size has its matches listed at once
constexpr std::uint64_t kHeldRows = 1000;
constexpr std::size_t kOutputsAtOnce = 16;  // keeps a wide table within the fixed kernel's capacity

}  // namespace

ResultRows::ResultRows(query::QueryRun& run, Answer& answer)
    : width_(run.query.outputs.size()), query_(run.query) {
  if (run.table->rows <= kListedRows) {
    rows_ = rows_in(run, {0, run.table->chunks()});
    answer.matching_rows = rows_.size();
  } else {
    chunk_starts_ = count_by_chunk(run);
    answer.matching_rows = chunk_starts_.back();
  }
  const std::uint64_t after_offset = answer.matching_rows - std::min(query_.offset, answer.matching_rows);
  answer.row_count = std::min(after_offset, query_.limit.value_or(after_offset));
  const std::vector<OperatorProfile> filter_operators = run.operators;

  const Stopwatch stopwatch;
  const double setup = run.executor.setup_milliseconds();
  if (!query_.order.empty()) {
    rows_ = sorted_rows(run, answer.row_count == 0 ? 0 : query_.offset + answer.row_count);
    chunk_starts_.clear();
  }
  for (Row& row : project(run, 0, std::min(answer.row_count, kHeldRows)))
    std::ranges::move(row, std::back_inserter(held_));
  run.operators = filter_operators;
  run.note_host_step("project",
                     query_.order.empty() ? "the first rows" : "the sort keys, then the first rows",
                     answer.matching_rows, answer.row_count,
                     stopwatch.milliseconds() - (run.executor.setup_milliseconds() - setup));
  run.operators.back().routine = "project";
}

std::vector<Row> ResultRows::project(query::QueryRun& run, std::uint64_t first, std::uint64_t count) const {
  std::vector<std::uint64_t> wanted;
  if (count > 0 && chunk_starts_.empty())
    std::ranges::copy(std::span(rows_).subspan(query_.offset + first, count), std::back_inserter(wanted));
  if (count > 0 && !chunk_starts_.empty())
    wanted = rows_from(run, chunk_starts_, query_.offset + first, count);

  // The device takes positions in rising order.
  std::vector<std::size_t> order(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  if (!query_.order.empty()) {
    std::ranges::sort(order, {}, [&](std::size_t i) { return wanted[i]; });
    std::ranges::sort(wanted);
  }
  std::vector<Row> rows(wanted.size(), Row(width_));
  for (std::size_t done = 0; done < width_; done += kOutputsAtOnce) {
    const query::Projection projection =
        plan_projection(query_, run.planner,
                        std::span(query_.outputs).subspan(done, std::min(kOutputsAtOnce, width_ - done)));
    const std::vector<std::uint64_t> values =
        run.executor.project(run.table, projection.program, wanted, run.progress);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      Value* cell = &rows[order[i]][done];
      for (const query::Output& output : projection.outputs) {
        if (const auto code = output.code(&values[i * projection.program.outputs]))
          *cell = output.coding.value(*code);
        ++cell;
      }
    }
  }
  return rows;
}

std::vector<Row> ResultRows::fetch(query::Executor& executor, std::uint64_t first, std::uint64_t count,
                                   const Progress& progress) const {
  if (!holds(first + count)) {
    query::QueryRun run(executor, query_, std::nullopt, progress);
    return project(run, first, count);
  }
  std::vector<Row> rows;
  rows.reserve(count);
  for_each(
      executor, first, count, [&](std::span<const Value> row) { rows.emplace_back(row.begin(), row.end()); },
      progress);
  return rows;
}

void ResultRows::for_each(query::Executor& executor, std::uint64_t first, std::uint64_t count,
                          const std::function<void(std::span<const Value>)>& visit,
                          const Progress& progress) const {
  if (!holds(first + count)) {
    for (const Row& row : fetch(executor, first, count, progress)) visit(row);
    return;
  }
  for (std::uint64_t row = first; row < first + count; ++row) visit({&held_[row * width_], width_});
}

}  // namespace clscope
