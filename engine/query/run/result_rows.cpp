#include "engine/query/run/result_rows.h"

#include <algorithm>
#include <numeric>

#include "engine/job/radix_sort.h"
#include "engine/job/stopwatch.h"
#include "engine/query/plan/projection.h"
#include "engine/query/run/row_finder.h"

namespace clscope {
namespace {

constexpr std::uint64_t kListedRows = 1 << 18;  // a table up to this size has its matches listed at once
constexpr std::uint64_t kHeldRows = 1000;
constexpr std::size_t kOutputsAtOnce = 16;  // keeps a wide table within the fixed kernel's capacity

constexpr std::uint64_t kBulkRows = 4096;  // who asks for so many will go on to the next
// The rows of a sorted block lie all over the table, and are cheap to fetch only if they lie close.
constexpr std::uint64_t kSortedCells = 1 << 25;
constexpr std::uint64_t kUnsortedCells = 1 << 19;

using RowVisitor = std::function<void(std::span<const Value>)>;

class HeldRows final : public RowBlock {
 public:
  HeldRows(std::vector<Value> values, std::size_t width) : values_(std::move(values)), width_(width) {}

  std::size_t size() const override { return values_.size() / width_; }
  void for_each(std::size_t first, std::size_t count, const RowVisitor& visit) const override {
    for (std::size_t row = first; row < first + count; ++row) visit({&values_[row * width_], width_});
  }

 private:
  std::vector<Value> values_;
  std::size_t width_;
};

// Rows as the device gave them. A text is a code here, however long it is.
struct CodedRows final : RowBlock {
  struct Part {
    std::vector<query::Output> outputs;
    std::size_t width = 0;
    std::vector<std::uint64_t> values;  // row after row, in the table's order
  };

  std::size_t size() const override { return rows; }
  void for_each(std::size_t first, std::size_t count, const RowVisitor& visit) const override {
    constexpr std::size_t kAhead = 24;
    std::vector<Value> cells(width);
    for (std::size_t row = first; row < first + count; ++row) {
      Value* cell = cells.data();
      for (const Part& part : parts) {
        if (row + kAhead < places.size()) __builtin_prefetch(&part.values[places[row + kAhead] * part.width]);
        const std::uint64_t* values = &part.values[(places.empty() ? row : places[row]) * part.width];
        for (const query::Output& output : part.outputs) {
          const auto code = output.code(values);
          code ? output.coding.put_value(*code, *cell++) : void(*cell++ = Null{});
        }
      }
      visit(cells);
    }
  }

  std::size_t rows = 0;
  std::size_t width = 0;
  std::vector<Part> parts;
  std::vector<std::uint32_t> places;  // of each of the result's rows among those; none if they are in order
};

// Sorts rows, which all differ, and gives the place that each has gone to.
std::vector<std::uint32_t> sort_with_places(std::vector<std::uint64_t>& rows, std::uint64_t table_rows) {
  if (std::ranges::is_sorted(rows)) return {};
  std::vector<std::uint32_t> places(rows.size());
  if (rows.size() < table_rows / 256) {
    std::vector<Keyed> placed;
    for (const std::uint64_t row : rows) placed.push_back({row, placed.size()});
    radix_sort(placed, query::bit_width(table_rows));
    for (std::uint32_t i = 0; i < placed.size(); ++i) {
      rows[i] = placed[i].key;
      places[placed[i].item] = i;
    }
    return places;
  }
  struct Word {
    std::uint32_t rows = 0;
    std::uint32_t before = 0;
  };
  std::vector<Word> words(table_rows / 32 + 1);
  for (const std::uint64_t row : rows) words[row / 32].rows |= 1U << row % 32;
  for (std::size_t i = 1; i < words.size(); ++i)
    words[i].before = words[i - 1].before + std::popcount(words[i - 1].rows);
  std::ranges::transform(rows, places.begin(), [&](std::uint64_t row) {
    return words[row / 32].before + std::popcount(words[row / 32].rows & ((1U << row % 32) - 1));
  });
  for (std::size_t word = 0, next = 0; word < words.size(); ++word) {
    for (std::uint32_t left = words[word].rows; left != 0; left &= left - 1)
      rows[next++] = word * 32 + std::countr_zero(left);
  }
  return places;
}

}  // namespace

ResultRows::ResultRows(std::vector<Value> values, std::size_t width)
    : first_rows_(std::make_unique<HeldRows>(std::move(values), width)) {}

ResultRows::ResultRows(query::QueryRun& run, Answer& answer) : query_(run.query) {
  if (run.table->rows <= kListedRows) {
    rows_ = rows_in(run, {0, run.table->chunks()});
    answer.matching_rows = rows_.size();
  } else {
    chunk_starts_ = count_by_chunk(run);
    answer.matching_rows = chunk_starts_.back();
  }
  const std::uint64_t after_offset = answer.matching_rows - std::min(query_.offset, answer.matching_rows);
  answer.row_count = row_count_ = std::min(after_offset, query_.limit.value_or(after_offset));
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

std::unique_ptr<RowBlock> ResultRows::project(query::QueryRun& run, std::uint64_t first,
                                              std::uint64_t count) const {
  std::vector<std::uint64_t> wanted;
  if (count > 0 && chunk_starts_.empty())
    wanted.assign(&rows_[query_.offset + first], &rows_[query_.offset + first] + count);
  if (count > 0 && !chunk_starts_.empty())
    wanted = rows_from(run, chunk_starts_, query_.offset + first, count);

  auto block = std::make_unique<CodedRows>();
  block->rows = count;
  block->width = query_.outputs.size();
  // The device takes positions in rising order.
  if (!query_.order.empty()) block->places = sort_with_places(wanted, run.table->rows);
  for (std::size_t done = 0; done < block->width; done += kOutputsAtOnce) {
    const query::Projection projection = plan_projection(
        query_, run.planner,
        std::span(query_.outputs).subspan(done, std::min(kOutputsAtOnce, block->width - done)));
    block->parts.push_back({projection.outputs, static_cast<std::size_t>(projection.program.outputs),
                            run.executor.project(run.table, projection.program, wanted, run.progress)});
  }
  return block;
}

std::uint64_t ResultRows::rows_to_project(std::uint64_t first, std::uint64_t wanted) const {
  const std::uint64_t most = (query_.order.empty() ? kUnsortedCells : kSortedCells) / query_.outputs.size();
  return wanted < kBulkRows ? wanted : std::min(std::max(most, kBulkRows), row_count_ - first);
}

void ResultRows::for_each_block(query::Executor& executor, std::uint64_t first, std::uint64_t count,
                                const BlockVisitor& visit, const Progress& progress) {
  const std::uint64_t end = first + count;
  if (first < first_rows_->size()) {
    visit(*first_rows_, first, std::min<std::uint64_t>(end, first_rows_->size()) - first);
    first = first_rows_->size();
  }
  while (first < end) {
    if (!ahead_ || first < ahead_first_ || first >= ahead_first_ + ahead_->size()) {
      ahead_.reset();
      query::QueryRun run(executor, query_, plan_selection(query_, executor.planner()), std::nullopt,
                          progress);
      ahead_ = project(run, ahead_first_ = first, rows_to_project(first, end - first));
    }
    const std::uint64_t stop = std::min(end, ahead_first_ + ahead_->size());
    visit(*ahead_, first - ahead_first_, stop - first);
    if (stop == ahead_first_ + ahead_->size()) ahead_.reset();
    first = stop;
  }
}

}  // namespace clscope
