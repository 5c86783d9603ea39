#include "engine/query/run/result_rows.h"

#include <algorithm>
#include <numeric>

#include "engine/job/stopwatch.h"
#include "engine/query/execute/radix_sort.h"
#include "engine/query/plan/projection.h"
#include "engine/query/run/row_finder.h"

namespace clscope {
namespace {

constexpr std::uint64_t kListedRows = 1 << 18;  // a table up to this size has its matches listed at once
constexpr std::uint64_t kHeldRows = 1000;
constexpr std::size_t kOutputsAtOnce = 16;  // keeps a wide table within the fixed kernel's capacity

// Sorts rows, and gives the place that each has gone to.
std::vector<std::size_t> sort_with_places(std::vector<std::uint64_t>& rows) {
  std::vector<std::size_t> places(rows.size());
  std::iota(places.begin(), places.end(), 0);
  if (std::ranges::is_sorted(rows)) return places;
  struct Placed {
    std::uint64_t row = 0;
    std::size_t place = 0;
  };
  std::vector<Placed> placed(rows.size());
  for (const std::size_t place : places) placed[place] = {rows[place], place};
  query::radix_sort(placed, &Placed::row, query::bit_width(std::ranges::max(rows)));
  std::ranges::transform(placed, rows.begin(), &Placed::row);
  for (std::size_t i = 0; i < placed.size(); ++i) places[placed[i].place] = i;
  return places;
}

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
  first_rows_ = project(run, 0, std::min(answer.row_count, kHeldRows));
  run.operators = filter_operators;
  run.note_host_step("project",
                     query_.order.empty() ? "the first rows" : "the sort keys, then the first rows",
                     answer.matching_rows, answer.row_count,
                     stopwatch.milliseconds() - (run.executor.setup_milliseconds() - setup));
  run.operators.back().routine = "project";
}

void ResultRows::CodedRows::put_row(std::size_t row, std::span<Value> cells) const {
  Value* cell = cells.data();
  for (const Part& part : parts) {
    for (const query::Output& output : part.outputs) {
      if (const auto code = output.code(&part.values[places[row] * part.width])) {
        output.coding.put_value(*code, *cell++);
      } else {
        *cell++ = Null{};
      }
    }
  }
}

ResultRows::CodedRows ResultRows::project(query::QueryRun& run, std::uint64_t first,
                                          std::uint64_t count) const {
  std::vector<std::uint64_t> wanted;
  if (count > 0 && chunk_starts_.empty())
    std::ranges::copy(std::span(rows_).subspan(query_.offset + first, count), std::back_inserter(wanted));
  if (count > 0 && !chunk_starts_.empty())
    wanted = rows_from(run, chunk_starts_, query_.offset + first, count);

  // The device takes positions in rising order.
  CodedRows rows{.places = sort_with_places(wanted)};
  for (std::size_t done = 0; done < width_; done += kOutputsAtOnce) {
    const query::Projection projection =
        plan_projection(query_, run.planner,
                        std::span(query_.outputs).subspan(done, std::min(kOutputsAtOnce, width_ - done)));
    rows.parts.push_back({projection.outputs, static_cast<std::size_t>(projection.program.outputs),
                          run.executor.project(run.table, projection.program, wanted, run.progress)});
  }
  return rows;
}

std::vector<Row> ResultRows::fetch(query::Executor& executor, std::uint64_t first, std::uint64_t count,
                                   const Progress& progress) const {
  std::vector<Row> rows;
  rows.reserve(count);
  const auto keep = [&](std::span<const Value> row) { rows.emplace_back(row.begin(), row.end()); };
  for_each(executor, first, count, keep, progress);
  return rows;
}

void ResultRows::for_each(query::Executor& executor, std::uint64_t first, std::uint64_t count,
                          const std::function<void(std::span<const Value>)>& visit,
                          const Progress& progress) const {
  const std::uint64_t end = first + count;
  for (; first < end && (first + 1) * width_ <= held_.size(); ++first)
    visit({&held_[first * width_], width_});
  std::vector<Value> cells(width_);
  for (; first < std::min<std::uint64_t>(end, first_rows_.places.size()); ++first) {
    first_rows_.put_row(first, cells);
    visit(cells);
  }
  if (first == end) return;
  query::QueryRun run(executor, query_, plan_selection(query_, executor.planner()), std::nullopt, progress);
  const CodedRows rows = project(run, first, end - first);
  for (std::size_t row = 0; row < rows.places.size(); ++row) {
    rows.put_row(row, cells);
    visit(cells);
  }
}

}  // namespace clscope
